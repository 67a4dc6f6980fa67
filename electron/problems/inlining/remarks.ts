import { field, unquote } from '../../compiler/remarks';

/** A remark of the `inline-ml` pass, from `-opt-record-file`. */
export interface InlineRemark {
  caller: string;
  callee: string;
  /** `file:line`, where the module has debug info. */
  location?: string;
  /** The value that the remark gives for a feature; NaN when it has none. */
  feature: (name: string) => number;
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
    const place =
      field(record.slice(0, record.indexOf('\nArgs:')), '\nDebugLoc:') &&
      /File: (.{0,4096}?),\s+Line: (\d+)/s.exec(record);
    remarks.push({
      caller: field(record, '\nFunction:') ?? '',
      callee,
      ...(place ? { location: `${unquote(place[1])}:${place[2]}` } : {}),
      feature: (name) => Number(field(record, `\n  - ${name}:`)),
    });
  }
  return remarks;
}
