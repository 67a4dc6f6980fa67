/** By module id. It is saved with each step, so that a resumed run sets the same modules aside. */
export interface Standing {
  /** The steps in a row in which a module has been failing. */
  failingSteps: Record<string, number>;
  /** The step after which a module was no longer used. */
  setAside: Record<string, number>;
}

const FAILING_STEPS_TO_SET_ASIDE = 2;
/** A module that hangs costs a whole timeout each time that it is tried, so the waits grow, up to this many steps. */
const LONGEST_WAIT = 32;

/** Finds the modules that keep failing. It judges whole steps, so the order in which compiles end has no say. */
export class FailureTracker {
  readonly standing: Standing;
  /** The modules with a failed compile in this step. */
  readonly failing = new Set<string>();
  /** Failures less successes in this step. */
  private readonly balances = new Map<string, number>();

  constructor({ failingSteps, setAside }: Partial<Standing>) {
    this.standing = { failingSteps: { ...failingSteps }, setAside: { ...setAside } };
  }

  note(id: string, succeeded: boolean): void {
    this.balances.set(id, (this.balances.get(id) ?? 0) + (succeeded ? -1 : 1));
    if (!succeeded) this.failing.add(id);
  }

  setAside(id: string, step: number): void {
    this.standing.setAside[id] ??= step;
  }

  isSetAside(id: string): boolean {
    return id in this.standing.setAside;
  }

  /** The cause may have gone, so a module is tried again 2, 4, 8, 16 and 32 steps after it was set aside, and then every 32. */
  isDueForRetry(id: string, step: number): boolean {
    const waited = step - this.standing.setAside[id];
    return waited % LONGEST_WAIT === 0 || (waited >= 2 && Number.isInteger(Math.log2(waited)));
  }

  /** It keeps its count of failing steps, so one more bad step sets it aside again. */
  bringBack(id: string): void {
    delete this.standing.setAside[id];
  }

  /** A step counts against a module when half or more of its compiles failed. Gives those that are now set aside. */
  endStep(step: number): string[] {
    const { failingSteps } = this.standing;
    for (const [id, balance] of this.balances) {
      if (balance >= 0) failingSteps[id] = (failingSteps[id] ?? 0) + 1;
      else delete failingSteps[id];
    }
    const out = [...this.balances.keys()].filter((id) => failingSteps[id] >= FAILING_STEPS_TO_SET_ASIDE).sort();
    for (const id of out) this.setAside(id, step);
    this.balances.clear();
    this.failing.clear();
    return out;
  }

  active<Module extends { id: string }>(modules: readonly Module[]): Module[] {
    return modules.filter(({ id }) => !this.isSetAside(id));
  }
}
