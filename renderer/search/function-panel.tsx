import { type ReactNode, useId } from 'react';
import type { NamedFunction, PlanInspection } from '../../shared/plan-report';
import { BYTES } from '../../shared/size-cost';
import { formatChange, formatGrowth } from '../app/cost-format';
import { growthTone } from '../inspect/columns';
import { shortName } from '../inspect/short-name';
import { Facts } from '../ui/facts';
import { Panel } from '../ui/panel';

interface FunctionPanelProps {
  /** It may be a function that has not changed, but that a decision is about. */
  symbol: string;
  program: string;
  /** Those of the program that changed. */
  functions: readonly NamedFunction[];
  options: PlanInspection['options'];
  onOpen: (symbol: string) => void;
}

function List({ title, items }: { title: string; items: ReactNode[] }): ReactNode {
  const id = useId();
  return (
    items.length > 0 && (
      <>
        <h3 id={id}>{title}</h3>
        <ul className="search-list" aria-labelledby={id} tabIndex={0}>
          {items.map((item, index) => (
            <li key={index}>{item}</li>
          ))}
        </ul>
      </>
    )
  );
}

/** The decisions and options behind one function, and the functions that the decisions about it changed. */
export function FunctionPanel({ symbol, program, functions, options, onOpen }: FunctionPanelProps): ReactNode {
  const change = functions.find((each) => each.symbol === symbol);
  const effects = functions.flatMap((other) =>
    other.decisions.filter(({ subject }) => subject === symbol && other !== change).map((about) => ({ other, about })),
  );
  const name = change?.name ?? effects.at(0)?.about.subjectName ?? symbol;
  const link = (target: string, text: string): ReactNode => (
    <a
      className="mono"
      href="#function"
      title={text}
      onClick={(event) => {
        event.preventDefault();
        onOpen(target);
      }}
    >
      {shortName(text)}
    </a>
  );
  const decisions = (change?.decisions ?? []).map(({ subject, subjectName, decision }) =>
    subject === symbol ? (
      decision
    ) : (
      <>
        {link(subject, subjectName)} <span className="muted">{decision}</span>
      </>
    ),
  );
  const changedByIt = effects.map(({ other, about }) => (
    <>
      {link(other.symbol, other.name)} <span className="muted">{about.decision}</span>{' '}
      <span className={growthTone(other.policy - other.baseline)}>{formatGrowth(other.policy - other.baseline)}</span>
    </>
  ));
  const optionsOf = (unit: string | undefined, isLink: boolean): ReactNode[] =>
    options
      .filter((each) => each.name === unit && each.isLink === isLink)
      .flatMap((each) => each.options.map((word) => <code>{word}</code>));
  return (
    <Panel
      className="search-function"
      title={
        <span className="mono" title={name}>
          {shortName(name)}
        </span>
      }
    >
      <Facts
        items={[
          [
            'Size',
            change ? formatChange(BYTES, change.baseline, change.policy) : 'The same in both builds, or in neither',
          ],
          ...(change?.module ? [['Module', <code>{change.module}</code>] as const] : []),
        ]}
      />
      {change && decisions.length === 0 && (
        <p className="muted">
          No decision names it. It changed through the options, through what happened to its callers and callees, or
          through folding.
        </p>
      )}
      <List title="Decisions behind it" items={decisions} />
      <List title="Functions that its decisions bear on" items={changedByIt} />
      <List title="Options of its module" items={optionsOf(change?.module, false)} />
      <List title="Options of the link" items={optionsOf(program, true)} />
    </Panel>
  );
}
