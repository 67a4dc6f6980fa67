import { messageOf } from '../shared/errors';

/** What people and their tools put into JSON files, outside the strings. */
const MISTAKES: [RegExp, string][] = [
  [/```/, 'a Markdown code fence'],
  [/\/[/*]|#/, 'a comment'],
  [/[“”']/, 'a quote other than "'],
  [/,(?=\s*[\]}])/, 'a comma after the last item'],
];

/** Why `JSON.parse` refused a text, and what to do. Its own message seldom names the cause or the line. */
export function faultInJson(text: string, error: unknown): string {
  if (text.trim() === '') return 'it is empty. Write or export it again.';
  if (text.includes('\0')) return 'it is UTF-16, as Windows PowerShell writes, or not text. Save it as UTF-8.';
  const bare = text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g, '""');
  for (const [pattern, mistake] of MISTAKES) {
    const at = bare.search(pattern);
    if (at < 0) continue;
    const line = bare.slice(0, at).split('\n').length;
    return `line ${line} has ${mistake}, which JSON does not allow. Correct it and try again.`;
  }
  return `${messageOf(error)}. Correct it and try again.`;
}
