// `whittle cc` starts once for every source, and parsing its bundle would be its largest cost, so the build stores V8's bytecode.
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

/** Bytecode suits only the Node that made it. Any other parses the bundle. */
export function bytecodeFile(bundle: string): string {
  return `${bundle}.${process.version}-${process.platform}-${process.arch}.bytecode`;
}

/** A CommonJS bundle, as a script that gives a function of `module`, `require` and `__dirname`. */
export function scriptOf(bundle: string): Script {
  const stored = bytecodeFile(bundle);
  const source = `(function (module, require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`;
  return new Script(source, { filename: bundle, cachedData: existsSync(stored) ? readFileSync(stored) : undefined });
}
