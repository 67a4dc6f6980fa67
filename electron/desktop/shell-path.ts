import os from 'node:os';
import { attempt } from '../compiler/subprocess';

/** A macOS app started from the Finder lacks the PATH of the user's shell, and so would miss their compilers. */
export async function adoptShellPath(): Promise<void> {
  if (process.platform !== 'darwin') return;
  const { stdout } = await attempt(os.userInfo().shell ?? '/bin/zsh', ['-ilc', '/usr/bin/env'], { timeoutSeconds: 5 });
  process.env.PATH = /^PATH=(.+)$/m.exec(stdout)?.[1] ?? process.env.PATH;
}
