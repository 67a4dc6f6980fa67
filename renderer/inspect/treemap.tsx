import { ChevronUp } from 'lucide-react';
import { type CSSProperties, type ReactNode, type RefCallback, useCallback, useMemo, useState } from 'react';
import type { Cost } from '../../shared/problems/problem-info';
import { formatGrowth } from '../app/cost-format';
import { Button } from '../ui/button';
import { formatNumber, formatReward } from '../ui/format';
import { Panel } from '../ui/panel';
import { type Branch, FOLDER_HEADER, type Tile, tilesOf, treeOf } from './treemap-layout';
import type { LabelledRow } from './use-rewards';

/** The share saved or lost that gets the fullest colour. */
const FULL_COLOUR_AT = 0.2;

function useSize(): [size: [width: number, height: number], measure: RefCallback<HTMLElement>] {
  const [size, setSize] = useState<[number, number]>([0, 0]);
  const measure = useCallback((box: HTMLElement) => {
    const observer = new ResizeObserver(() => setSize([box.clientWidth, box.clientHeight]));
    observer.observe(box);
    return () => observer.disconnect();
  }, []);
  return [size, measure];
}

function TileView({ cost, tile, onClick }: { cost: Cost; tile: Tile<LabelledRow>; onClick: () => void }): ReactNode {
  const { isOpen, box } = tile;
  const { path, name, won, lost, baseline, row } = tile.branch;
  const reward = (won - lost) / (baseline || won + lost);
  const growth = formatGrowth(lost - won);
  const label = row
    ? `${path}: ${growth} ${cost.unit}, reward ${formatReward(row.reward)}`
    : `${path}/: ${formatNumber(won)} ${cost.unit} won, ${formatNumber(lost)} lost`;
  if (isOpen) {
    return (
      <div className="treemap-folder" style={box}>
        <button type="button" title={label} aria-label={label} style={{ height: FOLDER_HEADER }} onClick={onClick}>
          <strong className="truncate">{name}/</strong>
          <span className="muted">{growth}</span>
        </button>
      </div>
    );
  }
  const strength = `${Math.round(18 + 37 * Math.min(1, Math.abs(reward) / FULL_COLOUR_AT))}%`;
  const style = {
    ...box,
    '--tone': reward > 0 ? 'var(--series-3)' : 'var(--series-8)',
    '--strength': strength,
  } as CSSProperties;
  return (
    <button type="button" className="treemap-tile" style={style} title={label} aria-label={label} onClick={onClick}>
      {box.width > 40 && box.height > 20 && (
        <span className="truncate">
          {name}
          {!row && '/'}
        </span>
      )}
      {box.width > 40 && box.height > 38 && <strong className="truncate">{growth}</strong>}
    </button>
  );
}

export function Treemap({
  cost,
  rows,
  onOpen,
}: {
  cost: Cost;
  rows: readonly LabelledRow[];
  onOpen: (row: LabelledRow) => void;
}): ReactNode {
  const [[width, height], measure] = useSize();
  const [trail, setTrail] = useState<string[]>([]);
  const root = useMemo(() => treeOf(rows), [rows]);
  const entered = trail
    .at(-1)
    ?.split('/')
    .reduce<Branch<LabelledRow> | undefined>((branch, name) => branch?.children.get(name), root);
  const folder = entered ?? root;
  const tiles = useMemo(() => tilesOf(folder, width, height), [folder, width, height]);
  const totals = (
    <>
      <span className="good">{formatNumber(folder.won)} won</span>,{' '}
      <span className="bad">{formatNumber(folder.lost)} lost</span>
    </>
  );
  return (
    <Panel
      grow
      title={`${cost.noun} won and lost${entered ? ` in ${entered.path}/` : ''}`}
      help={<>{totals}. Area is the change, and colour its share of the module. Click a folder or a module.</>}
      actions={
        entered && (
          <Button size="small" icon={ChevronUp} onClick={() => setTrail(trail.slice(0, -1))}>
            Up
          </Button>
        )
      }
    >
      <div className="treemap" ref={measure}>
        {folder.children.size === 0 && <p className="muted">The policy changes no module.</p>}
        {tiles.map((tile) => {
          const { path, row } = tile.branch;
          return (
            <TileView
              key={path}
              cost={cost}
              tile={tile}
              onClick={() => (row ? onOpen(row) : setTrail([...trail, path]))}
            />
          );
        })}
      </div>
    </Panel>
  );
}
