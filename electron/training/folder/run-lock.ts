import { readFileSync, readlinkSync } from 'node:fs';
import { readdir, rm, stat, truncate, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../shared/errors';
import { hash } from '../../file-identity';
import { explainWriting, ifPresent } from '../../files';

/** `lock-MACHINE-FOLDER-PID-START`. The folder's inode is in it, so that a copy of a run is not locked along with the run. */
const CLAIM = /^lock-(\w+)-(\d+)-(\d+)-(\d*)$/;
/** The processes of another machine cannot be seen, so its claim holds for this long after it was last renewed. */
const FOREIGN_SECONDS = 60;
/** Disk space that is given up when the run ends, so that even on a full disk it can record why. */
const RESERVE_BYTES = 1 << 14;
const ATTEMPTS = 4;

interface Claim {
  file: string;
  pid: number;
  isLive: boolean;
}

/**
 * Lets one process at a time write a run. Each leaves a claim under a name of its own and then looks for others, so two
 * can never both find themselves alone. The claim of a dead process is void at once.
 */
export class RunLock {
  private constructor(
    private readonly root: string,
    private readonly file: string,
  ) {}

  static async take(root: string): Promise<RunLock> {
    const file = path.join(root, `lock-${machine()}-${(await stat(root)).ino}-${process.pid}-${startOf(process.pid)}`);
    const busy = (pid: number): UserError =>
      new UserError(`Another process (${pid}) is training ${root}. Pause it first.`);
    for (let attempt = 1; ; attempt++) {
      await writeFile(file, Buffer.alloc(RESERVE_BYTES), { flag: 'wx' }).catch(async (error: NodeJS.ErrnoException) => {
        if (error.code === 'EEXIST') throw busy(process.pid);
        await rm(file, { force: true }).catch(() => undefined);
        throw explainWriting(error, root);
      });
      const others = (await claimsOn(root)).filter((claim) => claim.file !== file);
      const rival = others.find(({ isLive }) => isLive);
      if (!rival) {
        for (const dead of others) await rm(dead.file, { force: true });
        return new RunLock(root, file);
      }
      await rm(file);
      if (attempt === ATTEMPTS) throw busy(rival.pid);
      // Two that came at the same moment have both stepped back.
      await sleep(100 * Math.random());
    }
  }

  /** Throws if the lock is no longer this process's. */
  async renew(): Promise<void> {
    await utimes(this.file, new Date(), new Date()).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw explainWriting(error, this.root);
      throw new UserError(
        `${this.root} was moved, deleted or taken over by another machine, so training has stopped here.`,
      );
    });
  }

  async freeReserve(): Promise<void> {
    await this.renew();
    await truncate(this.file);
  }

  /** A claim that cannot be removed ends with the process. */
  async release(): Promise<void> {
    await rm(this.file, { force: true }).catch(() => undefined);
  }
}

export function isClaim(name: string): boolean {
  return CLAIM.test(name);
}

/** Whether a run whose status names `pid` is still being trained. The claims know better, since pids are used again. */
export async function isBeingTrained(root: string, pid: number | undefined): Promise<boolean> {
  const claims = await claimsOn(root);
  return claims.length > 0 ? claims.some(({ isLive }) => isLive) : pid !== undefined && startOf(pid) !== undefined;
}

async function claimsOn(root: string): Promise<Claim[]> {
  return Promise.all(
    (await readdir(root)).filter(isClaim).map(async (name) => {
      const [, claimant, inode, pid, start] = CLAIM.exec(name) ?? [];
      const file = path.join(root, name);
      const isLive =
        claimant === machine()
          ? inode === String((await stat(root)).ino) && startOf(Number(pid)) === start
          : Date.now() - ((await ifPresent(stat(file)))?.mtimeMs ?? 0) < FOREIGN_SECONDS * 1000;
      return { file, pid: Number(pid), isLive };
    }),
  );
}

/** The same for processes that can see each other. Containers may share a host name. */
function machine(): string {
  const namespace = process.platform === 'linux' ? readlinkSync('/proc/self/ns/pid') : '';
  return hash(hostname() + namespace, 8);
}

/** When a process started, which only Linux tells: elsewhere it is empty. Undefined for a process that has ended. */
function startOf(pid: number): string | undefined {
  try {
    if (process.platform !== 'linux') return process.kill(pid, 0) && '';
    const line = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = line.slice(line.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM' ? '' : undefined;
  }
}
