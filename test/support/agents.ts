import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { shellQuote } from '../../shared/shell-quote';
import { tempFolder } from './temp';

/** The policy command of a shell script that runs `onDecision` at each decision, whose number is in `$n`. */
export function shellAgent(onDecision: string): string {
  const file = path.join(tempFolder(), 'mon agent é.sh');
  writeFileSync(
    file,
    `n=0\nwhile read -r line; do case "$line" in *'"type":"decision"'*) n=$((n+1)); ${onDecision};; esac; done\n`,
  );
  return shellQuote(['sh', file]);
}

/** The policy command of a Python function `policy(decision)`, whose body this is. */
export function pythonAgent(body: string, python = 'python3'): string {
  const file = path.join(tempFolder(), 'agent.py');
  writeFileSync(
    file,
    `from whittle_agent import serve\nprint("loading")\ndef policy(decision):\n  ${body}\nserve(policy)\n`,
  );
  return shellQuote([python, file]);
}
