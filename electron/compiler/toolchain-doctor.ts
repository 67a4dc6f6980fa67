import os from 'node:os';
import type { DoctorReport } from '../../shared/calls/system';
import { messageOf } from '../../shared/errors';
import { homePath } from '../paths';
import { chosenCompiler, type Compiler, findCompiler, findTool, surveyCompilers, type ToolName } from './toolchain';
import { installCommand } from './toolchain-install';

const TOOLS: { name: ToolName; purpose: string }[] = [
  { name: 'clang++', purpose: 'compiles C++ into a corpus' },
  { name: 'ld.lld', purpose: 'links' },
  { name: 'llvm-size', purpose: 'measures objects and programs' },
  { name: 'llvm-objcopy', purpose: 'extracts embedded bitcode' },
  { name: 'llvm-dis', purpose: 'reads bitcode' },
  { name: 'llvm-objdump', purpose: 'shows assembly' },
  { name: 'llvm-cxxfilt', purpose: 'demangles names' },
];

/** What this machine has and lacks, for `whittle doctor` and the Toolchain screen. */
export async function examineToolchain(preferred?: string): Promise<DoctorReport> {
  const candidates = (await surveyCompilers()).map(({ path, version, problem }) => ({ path, version, problem }));
  const chosen = await chosenCompiler().catch(() => undefined);
  const machine = { version: 1 as const, chosen, candidates, cores: os.availableParallelism(), home: homePath() };

  let compiler: Compiler;
  try {
    compiler = await findCompiler(preferred);
  } catch (error) {
    const hasUsable = candidates.some(({ problem }) => !problem);
    const problem = messageOf(error).replace(/ Install one:.*/s, '');
    return { ...machine, ok: false, tools: [], problem, install: hasUsable ? undefined : await installCommand() };
  }

  const clang = { path: compiler.path, version: compiler.version };
  if (!candidates.some(({ path }) => path === clang.path)) candidates.unshift({ ...clang, problem: undefined });
  const pathOf = (name: ToolName): Promise<string | undefined> => findTool(compiler, name).catch(() => undefined);
  const tools = await Promise.all(TOOLS.map(async (tool) => ({ ...tool, path: await pathOf(tool.name) })));
  const missing = tools.filter(({ path }) => !path).map(({ name }) => name);
  if (missing.length === 0) return { ...machine, ok: true, clang, tools };
  const problem = `These tools were not found: ${missing.join(', ')}.`;
  return { ...machine, ok: false, clang, tools, problem, install: await installCommand(parseInt(compiler.version)) };
}
