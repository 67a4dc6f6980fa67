import type { RolloutJob } from '../job';

export interface Task {
  id: number;
  job: RolloutJob;
  /** As in `WorkerPool`: the highest goes first, and one below zero waits for all others. */
  priority: number;
}

/** The tasks that are not in Redis. */
export class Backlog<T extends Task> {
  onAdd?: () => void;
  private readonly tasks: T[] = [];
  private isSorted = true;

  get size(): number {
    return this.tasks.length;
  }

  add(task: T): void {
    this.tasks.push(task);
    this.isSorted = false;
    this.onAdd?.();
  }

  /** The most urgent first. */
  take(count: number): T[] {
    if (count <= 0) return [];
    if (!this.isSorted) this.tasks.sort((a, b) => a.priority - b.priority || b.id - a.id);
    this.isSorted = true;
    return this.tasks.splice(-count).reverse();
  }
}
