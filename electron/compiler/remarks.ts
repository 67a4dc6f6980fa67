import { UserError } from '../../shared/errors';

/** A remark of the `inline-ml` pass, from `-opt-record-file`. */
export interface InlineRemark {
  caller: string;
  callee: string;
  /** `file:line`, where the module has debug info. */
  location?: string;
  /** The value that the remark gives for a feature; NaN when it has none. */
  feature: (name: string) => number;
}

const RECORD_END = Buffer.from('\n...\n');

/** Each remark of a file. As one string of megabytes, they would cost a full garbage collection every few compiles. */
export function splitRemarks(yaml: Buffer): string[] {
  const records: string[] = [];
  for (let start = 0; start < yaml.length;) {
    const found = yaml.indexOf(RECORD_END, start);
    const end = found < 0 ? yaml.length : found;
    records.push(yaml.toString('utf8', start, end));
    start = end + RECORD_END.length;
  }
  return records;
}

export function nameOfRemark(record: string): string | undefined {
  return field(record, '\nName:');
}

/**
 * Reads the remarks that record a decision, in order. A large module writes megabytes of them in LLVM's fixed layout,
 * so this picks out the few fields that matter instead of parsing the YAML.
 */
export function parseInlineRemarks(records: readonly string[]): InlineRemark[] {
  const remarks: InlineRemark[] = [];
  for (const record of records) {
    const callee = field(record, '\n  - Callee:');
    if (callee === undefined) continue;
    const place = field(record.slice(0, record.indexOf('\nArgs:')), '\nDebugLoc:') && /File: (.{0,4096}?),\s+Line: (\d+)/s.exec(record);
    remarks.push({
      caller: field(record, '\nFunction:') ?? '',
      callee,
      ...(place ? { location: `${unquote(place[1])}:${place[2]}` } : {}),
      feature: (name) => Number(field(record, `\n  - ${name}:`)),
    });
  }
  return remarks;
}

function field(record: string, label: string): string | undefined {
  const start = record.indexOf(label);
  if (start < 0) return undefined;
  const end = record.indexOf('\n', start + 1);
  return unquote(record.slice(start + label.length, end < 0 ? undefined : end).trim());
}

function unquote(scalar: string): string {
  if (scalar.startsWith("'")) return scalar.slice(1, -1).replaceAll("''", "'");
  return scalar.startsWith('"') ? scalar.slice(1, -1).replaceAll(/\\(["\\])/g, '$1') : scalar;
}

/** The weights of LLVM's own register allocation score. */
const SPILL_WEIGHTS: Record<string, number> = { Spills: 1, FoldedSpills: 1, Reloads: 4, FoldedReloads: 4, Copies: 0.2 };

/** Each function's stores, loads and copies by block frequency, from the `regalloc` pass. One that has none is left out. */
export function parseSpillCosts(records: readonly string[]): Map<string, number> {
  const costs = new Map<string, number>();
  for (const record of records) {
    // A function's remark includes those of its loops.
    if (nameOfRemark(record) !== 'SpillReloadCopies') continue;
    const parts = Object.entries(SPILL_WEIGHTS).map(([kind, weight]) => weight * Number(field(record, `\n  - Total${kind}Cost:`) ?? 0));
    const cost = parts.reduce((total, part) => total + part);
    if (!(cost >= 0 && cost < Infinity)) throw new UserError('clang reported a spill cost that is not a number. Run "whittle doctor".');
    costs.set(field(record, '\nFunction:') ?? '', cost);
  }
  return costs;
}
