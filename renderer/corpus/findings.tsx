import { type ReactNode, useState } from 'react';
import type { CorpusListing, CorpusWarning, ModuleProblem } from '../../shared/corpus';
import { Button } from '../ui/button';
import { CodeBlock } from '../ui/command';
import { type Column, DataTable } from '../ui/data-table';
import { Dialog } from '../ui/dialog';
import { plural } from '../ui/format';
import { Notice } from '../ui/notice';
import { useCorpus, useRefusedNames } from './corpus-store';

const WARNINGS_SHOWN = 4;
const TABLE_HEIGHT = 390;

export const PROBLEM_COLUMNS: Column<ModuleProblem>[] = [
  { header: 'Name', mono: true, grow: 2, value: ({ name }) => name },
  { header: 'Cause', grow: 3, value: ({ reason }) => reason },
];

/** A cause seldom fits its cell, so a click or Enter shows it whole. */
export function ProblemTable({ label, problems }: { label: string; problems: readonly ModuleProblem[] }): ReactNode {
  const [open, setOpen] = useState<ModuleProblem>();
  return (
    <>
      <DataTable
        label={label}
        rows={problems}
        columns={PROBLEM_COLUMNS}
        height={TABLE_HEIGHT}
        filterable
        csvName={label}
        onOpen={setOpen}
      />
      {open && <CodeBlock wrapped label="the cause" text={`${open.name}: ${open.reason}`} />}
    </>
  );
}

interface FindingProps {
  title: string;
  problems: () => ModuleProblem[];
  children: ReactNode;
}

/** A line about some modules, and a button that lists them. */
function Finding({ title, problems, children }: FindingProps): ReactNode {
  const [listed, setListed] = useState<ModuleProblem[]>();
  return (
    <>
      <Notice
        tone="warning"
        actions={
          <Button size="small" aria-label={`Show ${title}`} onClick={() => setListed(problems())}>
            Show
          </Button>
        }
      >
        {children}
      </Notice>
      {listed && (
        <Dialog wide title={title} onClose={() => setListed(undefined)}>
          <ProblemTable label={title} problems={listed} />
        </Dialog>
      )}
    </>
  );
}

export function WarningList({ warnings }: { warnings: readonly CorpusWarning[] }): ReactNode {
  const problemsOf = ({ message, modules }: CorpusWarning): ModuleProblem[] =>
    modules.map((name) => ({ name, reason: message }));
  const rest = warnings.slice(WARNINGS_SHOWN);
  return (
    <>
      {warnings.slice(0, WARNINGS_SHOWN).map((warning) => (
        <Finding key={warning.message} title="Modules with this warning" problems={() => problemsOf(warning)}>
          {plural(warning.modules.length, 'module')}. {warning.message}
        </Finding>
      ))}
      {rest.length > 0 && (
        <Finding title="Other warnings" problems={() => rest.flatMap(problemsOf)}>
          {plural(rest.length, 'more warning')}.
        </Finding>
      )}
    </>
  );
}

export function CorpusFindings({ listing: { problems, warnings } }: { listing: CorpusListing }): ReactNode {
  const unusable = useCorpus((state) => state.unknown);
  const unknown = useRefusedNames().names ?? unusable;
  function unknownProblems(): ModuleProblem[] {
    const causes = new Map(problems.map(({ name, reason }) => [name, reason]));
    return unknown.map((name) => ({ name, reason: causes.get(name) ?? 'the corpus has no such module' }));
  }
  return (
    <>
      {problems.length > 0 && (
        <Finding title="Unusable modules" problems={() => problems}>
          {plural(problems.length, 'module')} cannot be used. {problems[0].name}: {problems[0].reason}.
        </Finding>
      )}
      <WarningList warnings={warnings} />
      {unknown.length > 0 && (
        <Finding title="Unknown names" problems={unknownProblems}>
          {plural(unknown.length, 'name')} in the list matched no usable module, such as {unknown[0]}.
        </Finding>
      )}
    </>
  );
}
