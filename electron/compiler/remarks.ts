const RECORD_END = Buffer.from('\n...\n');

/** The `-cc1` flags that write the remarks of a pass to a file. */
export function remarkFlags(pass: string, file: string): string[] {
  return ['-opt-record-file', file, '-opt-record-passes', pass, '-opt-record-format', 'yaml'];
}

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

export function field(record: string, label: string): string | undefined {
  const start = record.indexOf(label);
  if (start < 0) return undefined;
  const end = record.indexOf('\n', start + 1);
  return unquote(record.slice(start + label.length, end < 0 ? undefined : end).trim());
}

export function unquote(scalar: string): string {
  if (scalar.startsWith("'")) return scalar.slice(1, -1).replaceAll("''", "'");
  return scalar.startsWith('"') ? scalar.slice(1, -1).replaceAll(/\\(["\\])/g, '$1') : scalar;
}
