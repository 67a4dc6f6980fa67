import type { Command } from 'commander';
import type { DoctorReport } from '../../../shared/calls/system';
import { UserError } from '../../../shared/errors';
import { chooseCompiler } from '../../compiler/toolchain';
import { examineToolchain } from '../../compiler/toolchain-doctor';

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check that this machine has a usable clang and its tools')
    .option('--clang <path>', 'check this clang')
    .option('--use <path>', 'store this clang as the default; "auto" goes back to the newest usable one')
    .option('--json', 'print the report as JSON')
    .action(async ({ clang, use, json }: { clang?: string; use?: string; json?: boolean }) => {
      if (use) await chooseCompiler(use === 'auto' ? undefined : use);
      const report = await examineToolchain(clang);
      console.log(json ? JSON.stringify(report, null, 2) : describe(report));
      if (!report.ok)
        throw new UserError(report.install ? `${report.problem} Run:\n  ${report.install}` : report.problem);
    });
}

function describe({ clang, candidates, tools, cores, home }: DoctorReport): string {
  const others = candidates.filter(({ path }) => path !== clang?.path);
  const rows = [
    ['clang', clang ? `${clang.path} (${clang.version}, has the advisor channel)` : 'none usable'],
    ...tools.map(({ name, path }) => [name, path ?? 'missing']),
    ...others.map(({ path, version, problem }) => [
      'also found',
      `${path} (${version ?? 'no version'}, ${problem ?? 'usable'})`,
    ]),
    ['cores', String(cores)],
    ['data folder', home],
  ];
  return rows.map(([label, value]) => label.padEnd(14) + value).join('\n');
}
