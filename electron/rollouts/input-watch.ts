import { UserError } from '../../shared/errors';
import type { Compiler } from '../compiler/toolchain';
import { probeCompiler } from '../compiler/toolchain-probe';
import { filesReadFor } from '../corpus/input-flags';
import type { CorpusModule } from '../corpus/module';
import { contentHash, MISSING, stampOf } from '../file-identity';

const ATTEMPTS = 4;

/** Something that costs were measured with is no longer what it was, so new costs cannot be set beside them. */
export class InputChanged extends UserError {}

/** Holds the files of modules to the contents that they had when they were first seen. */
export class FileWatch {
  private readonly hashes = new Map<string, string>();

  /** Throws if a file of the module has changed, and gives the stamps of them all. */
  check(module: CorpusModule): string {
    return [...filesReadFor(module), module.bitcode.replace(/\.bc$/, '.cmd')]
      .map((file) => {
        const [stamp, now] = [stampOf(file), contentHash(file)];
        const first = this.hashes.get(file) ?? now;
        if (now !== first) {
          throw new InputChanged(
            `${file}, an input of ${module.name}, ${now === MISSING ? 'went missing' : 'changed'} while it was in use.`,
          );
        }
        // A file that is not there has made no cost, and may yet come.
        if (now !== MISSING) this.hashes.set(file, now);
        return stamp;
      })
      .join();
  }

  during<T>(modules: readonly CorpusModule[], work: () => Promise<T>): Promise<T> {
    return undisturbed(modules[0].bitcode, () => modules.map((module) => this.check(module)).join(), work);
  }
}

/** Holds a compiler's path to the build of clang that was found there. */
export class CompilerWatch {
  private checked?: { stamp: string; isSame: Promise<boolean> };

  constructor(private readonly compiler: Compiler) {}

  /** `work` gets the stamp that the compiler's file has while it is the right one. */
  during<T>(work: (stamp: string) => Promise<T>): Promise<T> {
    return undisturbed(this.compiler.path, () => this.check(), work);
  }

  private async check(): Promise<string> {
    const { path, identity } = this.compiler;
    const stamp = stampOf(path);
    if (stamp === MISSING) throw new InputChanged(`The compiler ${path} went missing while it was in use.`);
    if (this.checked?.stamp !== stamp)
      this.checked = { stamp, isSame: probeCompiler(path).then((probe) => probe.identity === identity) };
    if (await this.checked.isSame) return stamp;
    throw new InputChanged(`The compiler ${path} changed while it was in use.`);
  }
}

/** A file that was written meanwhile may have been changed and put back, so the work is done again. */
async function undisturbed<T>(
  file: string,
  check: () => string | Promise<string>,
  work: (stamp: string) => Promise<T>,
): Promise<T> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = await check();
    const result = await work(before);
    if ((await check()) === before) return result;
  }
  throw new InputChanged(`${file}, or a file that goes with it, keeps being written while it is in use.`);
}
