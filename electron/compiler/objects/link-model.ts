import { indexIn } from '../../../shared/index-in';
import type { LinkGraph, LinkSection } from './link-graph';

/** lld's `--gc-sections` and `--icf=all`. */
export interface LinkOptions {
  gcSections: boolean;
  icf: boolean;
}

/** A section that takes part in the link. */
interface Node {
  section: LinkSection;
  /** Its group, itself included. */
  fellows: Node[];
  targets: Target[];
  isRoot: boolean;
  foldable: boolean;
  /** Sections of one kind are folded into one. */
  kind: number;
}

/** A place in a section, or a symbol that no object defines. */
interface Target {
  node?: Node;
  label: string | number;
  weak?: boolean;
}

/** The sections that lld would put into an executable, in order. Every external symbol that is not weak counts as used. */
export function sectionsLinked(graphs: readonly LinkGraph[], { gcSections, icf }: LinkOptions): LinkSection[] {
  const all = resolve(graphs);
  const live = gcSections ? reachable(all) : all;
  return (icf ? folded(live) : live).map(({ section }) => section);
}

function resolve(graphs: readonly LinkGraph[]): Node[] {
  const groups = new Map<string, { graph: number; members: Node[] }>();
  let kinds = 0;
  const nodesOf = graphs.map(({ sections }, graph) =>
    sections.map((section) => {
      const group = (section.group !== undefined && groups.get(section.group)) || { graph, members: [] };
      if (group.graph !== graph) return undefined;
      if (section.group !== undefined) groups.set(section.group, group);
      const node: Node = {
        section,
        fellows: group.members,
        targets: [],
        isRoot: section.retained,
        foldable: section.digest !== undefined,
        kind: kinds++,
      };
      group.members.push(node);
      return node;
    }),
  );

  const definitions = new Map<string, Target>();
  graphs.forEach(({ symbols }, graph) => {
    for (const { name, section, offset, weak } of symbols) {
      const [node, known] = [nodesOf[graph][section], definitions.get(name)];
      if (node && !weak) node.isRoot = true;
      if (!known || (node && (!known.node || (known.weak && !weak))))
        definitions.set(name, { node, label: node ? offset : name, weak });
    }
  });

  graphs.forEach(({ symbols }, graph) => {
    const nodes = nodesOf[graph];
    const named = symbols.map(({ name }) => definitions.get(name)!);
    for (const node of nodes)
      if (node) node.targets = node.section.uses.map((use) => (use < 0 ? named[~use] : { node: nodes[use], label: 0 }));
    named.forEach(({ node }, index) => {
      if (node && symbols[index].significant && node.section.output !== '.text') node.foldable = false;
    });
  });
  return nodesOf.flat().filter((node) => node !== undefined);
}

function reachable(nodes: Node[]): Node[] {
  const live = new Set(nodes.filter(({ isRoot }) => isRoot));
  for (const { fellows, targets } of live) {
    for (const fellow of fellows) live.add(fellow);
    for (const { node } of targets) if (node) live.add(node);
  }
  return nodes.filter((node) => live.has(node));
}

/** Takes sections of equal contents to be equal, then parts those whose targets differ, until no more part. */
function folded(nodes: Node[]): Node[] {
  let nextKind = -1;
  const split = (members: Node[], keyOf: (node: Node) => string): Node[][] => {
    const keys = new Map<string, number>();
    const parts: Node[][] = [];
    for (const node of members) (parts[indexIn(keys, keyOf(node))] ??= []).push(node);
    for (const part of parts) {
      for (const node of part) node.kind = nextKind;
      nextKind--;
    }
    return parts;
  };
  const targetsOf = ({ targets }: Node): string => targets.map(({ node, label }) => `${node?.kind} ${label}`).join();

  let classes = split(
    nodes.filter(({ foldable }) => foldable),
    ({ section }) => section.digest!,
  );
  for (let settled = false; !settled;) {
    const open = classes.filter(({ length }) => length > 1);
    classes = open.flatMap((members) => split(members, targetsOf));
    settled = classes.length === open.length;
  }
  const copies = new Set(classes.flatMap((members) => members.slice(1)));
  return nodes.filter((node) => !copies.has(node));
}
