import type { Command } from 'commander';
import { describeScope } from '../../../shared/coverage';
import { messageOf, UserError } from '../../../shared/errors';
import { HOLD_OUTS } from '../../../shared/hold-out';
import { caveats, type ModelCard, type Savings } from '../../../shared/model-card';
import { costOf, growthFlags } from '../../../shared/problems/registry';
import { SPLITS } from '../../../shared/run-records';
import { exportBuiltIn, exportCheckpoint, ExportInTheWay } from '../../export/export-checkpoint';
import { addPolicy } from '../../library/policy-library';
import { isBuiltIn } from '../../policy/policy-name';
import { RunFolder } from '../../training/folder/run-folder';
import { wholeNumber } from '../options';
import {
  amount,
  describeChange,
  describeChosen,
  describePrograms,
  describeProjects,
  LINKED_NOTE,
  saving,
} from './reports';

export function addExportCommand(program: Command): void {
  program
    .command('export')
    .description('write a checkpoint of a run as a policy folder')
    .argument('<run>', 'a folder made by "whittle train", finished or not, or builtin:NAME')
    .requiredOption('--out <policy>', 'a new or empty folder, or an earlier export of this run')
    .option('--replace', "write over another run's export")
    .option('--step <n>', 'the checkpoint to export (default: the best so far)', wholeNumber(0))
    .action(async (run: string, { out, step, replace }: { out: string; step?: number; replace?: boolean }) => {
      if (isBuiltIn(run) && step !== undefined) throw new UserError(`${run} has no steps. Leave out --step.`);
      const exporting = isBuiltIn(run)
        ? exportBuiltIn(run, out, replace)
        : exportCheckpoint(new RunFolder(run), out, step, replace);
      const card = await exporting.catch((error: unknown) => {
        throw error instanceof ExportInTheWay
          ? new UserError(`${error.message} Name another folder, or add --replace.`)
          : error;
      });
      console.log(
        [
          `Exported ${card.projects ? '' : `step ${card.run.step} of `}${card.run.name} to ${out}.`,
          ...summary(card),
        ].join('\n'),
      );
      await addPolicy(out, 'exported').catch((error: unknown) => {
        console.error(`The export is whole, but the Policies screen will not list it: ${messageOf(error)}`);
      });
    });
}

function summary(card: ModelCard): string[] {
  const { unit, byFunction } = costOf(card);
  const cost = byFunction ? unit : 'objects';
  const line = (name: string, savings: Savings | undefined, meaning: string): string[] => {
    if (!savings) return [];
    const linked = savings.linked === undefined ? '' : `, linked ${saving(savings.linked)}`;
    return [`On ${name} (${describeScope(savings)}; ${meaning}): ${cost} ${saving(savings.objects)}${linked}.`];
  };
  const lines = [
    ...SPLITS.toReversed().flatMap((split) => line(split, card.splits[split], HOLD_OUTS[split])),
    // Every split can shrink alone while their link grows, since each keeps inline functions that another has dropped.
    ...card.corpora.flatMap(({ name, savings }) => line(name, savings, 'all splits together')),
  ];
  if (lines.length > 0) lines.push(LINKED_NOTE);
  const { worst } = card;
  if (worst && worst.reward < 0) {
    lines.push(
      `Worst regression: ${worst.name} (${worst.split}), ${amount(worst.baseline)} to ${amount(worst.policy)} ${unit}.`,
    );
  }
  const tested = (card.projects ?? []).flatMap(({ name, split, unguarded }) =>
    split === 'test' && unguarded ? `  ${name}  ${describeChange(unguarded, unit)}` : [],
  );
  if (tested.length > 0) lines.push(`Without the guard, on real links (each is ${HOLD_OUTS.testProjects}):`, ...tested);
  return [
    ...describeProjects(card.testProjects, card.problem),
    ...describePrograms(card, true),
    ...describeChosen(card.chosen),
    ...lines,
    ...caveats(card),
    ...(card.unlimited
      ? [`Its TFLite and C++ forms need "${growthFlags(card.problem, true).join(' ')}". The launcher adds that itself.`]
      : []),
  ];
}
