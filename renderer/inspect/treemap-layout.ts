import { hierarchy, type HierarchyRectangularNode, treemap } from 'd3-hierarchy';

interface Measured {
  label: string;
  baseline: number;
  policy: number;
}

/** A folder, or else a module. */
export interface Branch<Row> {
  /** From the root, with no slash at its end. */
  path: string;
  name: string;
  won: number;
  lost: number;
  baseline: number;
  children: Map<string, Branch<Row>>;
  row?: Row;
}

export interface Tile<Row> {
  branch: Branch<Row>;
  /** A folder with room for its name and its children. Any other is drawn as one block. */
  isOpen: boolean;
  box: { left: number; top: number; width: number; height: number };
}

export const FOLDER_HEADER = 20;
const LEAST_OPEN = { width: 64, height: FOLDER_HEADER + 28 };
const LEAST_AREA = 36;

/** The modules that changed, by folder. */
export function treeOf<Row extends Measured>(rows: readonly Row[]): Branch<Row> {
  const sprout = (path: string, name: string): Branch<Row> => ({
    path,
    name,
    won: 0,
    lost: 0,
    baseline: 0,
    children: new Map(),
  });
  const root = sprout('', '');
  for (const row of rows.filter(({ baseline, policy }) => baseline !== policy)) {
    const line = [root];
    for (const name of row.label.split('/').filter(Boolean)) {
      const parent = line[line.length - 1];
      const child = parent.children.get(name) ?? sprout(parent === root ? name : `${parent.path}/${name}`, name);
      parent.children.set(name, child);
      line.push(child);
    }
    line[line.length - 1].row = row;
    for (const branch of line) {
      branch.won += Math.max(0, row.baseline - row.policy);
      branch.lost += Math.max(0, row.policy - row.baseline);
      branch.baseline += row.baseline;
    }
  }
  return root;
}

/** A chain of folders that hold nothing else becomes one, so that deep trees do not fill the map with headers. */
function collapsed<Row>(branch: Branch<Row>): Branch<Row> {
  const [child] = branch.children.values();
  return branch.children.size === 1 && !child.row
    ? collapsed({ ...child, name: `${branch.name}/${child.name}` })
    : branch;
}

/** Areas are in proportion to what was won or lost. Tiles too small to see are left out. */
export function tilesOf<Row>(folder: Branch<Row>, width: number, height: number): Tile<Row>[] {
  const root = hierarchy(folder, ({ children }) => [...children.values()].map(collapsed))
    .sum(({ row, won, lost }) => (row ? won + lost : 0))
    .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
  const layout = treemap<Branch<Row>>()
    .size([width, height])
    .round(true)
    .paddingInner(2)
    .paddingOuter(({ depth }) => (depth === 0 ? 0 : 3))
    .paddingTop(({ depth }) => (depth === 0 ? 0 : FOLDER_HEADER));
  const tiles = ({
    data: branch,
    x0,
    x1,
    y0,
    y1,
    children = [],
  }: HierarchyRectangularNode<Branch<Row>>): Tile<Row>[] => {
    const box = { left: x0, top: y0, width: x1 - x0, height: y1 - y0 };
    if (box.width * box.height < LEAST_AREA) return [];
    const isOpen = children.length > 0 && box.width >= LEAST_OPEN.width && box.height >= LEAST_OPEN.height;
    return [{ branch, isOpen, box }, ...(isOpen ? children.flatMap(tiles) : [])];
  };
  return layout(root).children?.flatMap(tiles) ?? [];
}
