import type { WorkerRow } from '../../../shared/cluster';
import { sum } from '../../../shared/statistics';
import { HEARTBEAT_MS, type Message } from './protocol';

const LOST_AFTER_MS = 8 * HEARTBEAT_MS;
const RATE_HEARTBEATS = 10;
/** Workers that have gone stay on the list, up to this many. */
const GONE_KEPT = 200;
/** A broken machine fails quickly, so it would take most of the jobs and leave them to the coordinator. */
const MAX_FALSE_FAILURES = 5;

interface Member {
  row: WorkerRow;
  heardAt: number;
  /** Its count of rollouts at each of the last heartbeats. */
  counts: { at: number; rollouts: number }[];
  /** Failures in a row that the coordinator could not repeat. */
  falseFailures: number;
}

/** The workers that a run has heard from. It goes by this machine's clock alone. */
export class WorkerRegistry {
  /** Reasons, by worker id. */
  readonly refusals: Record<string, string> = {};
  /** Compiles at a time, over all workers. */
  jobs = 0;
  private readonly members = new Map<string, Member>();

  hear(message: Message, now = performance.now()): void {
    const member =
      this.members.get(message.worker) ??
      (message.kind === 'heartbeat' ? this.register(message.worker, now) : undefined);
    if (!member) return;
    member.heardAt = now;
    const { row } = member;
    this.jobs -= jobsOf(row);
    if (message.kind === 'heartbeat') {
      const { name, jobs, refusal } = message;
      Object.assign(row, { name, jobs, state: refusal ? 'refused' : 'working', note: refusal ?? row.note });
    } else if (message.kind === 'done') {
      row.rollouts++;
      member.falseFailures = 0;
    } else if (message.kind === 'failed') {
      row.failures++;
      if (row.state === 'working') row.note = message.reason;
    } else if (message.kind === 'left' && row.state === 'working') {
      row.state = 'left';
    }
    this.jobs += jobsOf(row);
  }

  /** A rollout that failed on a worker has succeeded on the coordinator. */
  countFalseFailure(worker: string, reason: string): void {
    const member = this.members.get(worker);
    if (!member || ++member.falseFailures < MAX_FALSE_FAILURES) return;
    this.refusals[worker] ??=
      `${MAX_FALSE_FAILURES} rollouts in a row failed on the worker but not on the coordinator. ` +
      `Mend the machine and start the worker again. The last failure: ${reason}`;
  }

  /** To be called once a heartbeat. */
  survey(now = performance.now()): WorkerRow[] {
    for (const { row, heardAt, counts } of this.members.values()) {
      if (row.state === 'working' && now - heardAt > LOST_AFTER_MS) row.state = 'lost';
      if (counts.length > RATE_HEARTBEATS) counts.shift();
      const seconds = Math.max(HEARTBEAT_MS, now - counts[0].at) / 1000;
      row.rate = row.state === 'working' ? (row.rollouts - counts[0].rollouts) / seconds : 0;
      counts.push({ at: now, rollouts: row.rollouts });
    }
    const gone = [...this.members.values()].filter(({ heardAt }) => now - heardAt > LOST_AFTER_MS);
    for (const { row } of gone.slice(0, -GONE_KEPT)) this.members.delete(row.id);
    const rows = Array.from(this.members.values(), ({ row }) => ({ ...row }));
    this.jobs = sum(rows.map(jobsOf));
    return rows;
  }

  private register(id: string, now: number): Member {
    const row: WorkerRow = { id, name: '', state: 'working', jobs: 0, rollouts: 0, rate: 0, failures: 0 };
    const member = { row, heardAt: now, counts: [{ at: now, rollouts: 0 }], falseFailures: 0 };
    this.members.set(id, member);
    return member;
  }
}

function jobsOf({ state, jobs }: WorkerRow): number {
  return state === 'working' ? jobs : 0;
}
