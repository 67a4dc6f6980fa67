import { run } from './subprocess';
import { type Compiler, findTool } from './toolchain';

/** C++'s and Rust's. */
export const MANGLED = /_[ZR][\w$.]+/g;

/** Gives the function that demangles any of these symbols, and leaves others as they are. */
export async function demangler(
  compiler: Compiler,
  symbols: Iterable<string>,
  signal: AbortSignal,
): Promise<(symbol: string) => string> {
  const mangled = [...new Set(symbols)].filter((symbol) => symbol.match(MANGLED)?.[0] === symbol);
  if (mangled.length === 0) return (symbol) => symbol;
  const output = await run(await findTool(compiler, 'llvm-cxxfilt'), ['--no-strip-underscore'], {
    input: mangled.join('\n'),
    signal,
  });
  const names = new Map(output.split('\n').map((name, index) => [mangled[index], name]));
  return (symbol) => names.get(symbol) ?? symbol;
}
