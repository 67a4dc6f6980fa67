import { messageOf } from '../../shared/errors';
import { refuseCaching } from './ccache';
import { type Exit, runCompiler } from './compiler-process';
import { note } from './notes';

export interface RecordRequest {
  corpus: string;
  compiler: string;
  args: string[];
}

/** Runs one command of a build as it is, and then records it. Whatever befalls the recording, the build goes on. */
export async function launchRecording({ corpus, compiler, args }: RecordRequest): Promise<Exit> {
  refuseCaching('the recording');
  const exit = await runCompiler(compiler, args);
  if (exit.failure) return exit;
  try {
    const { recordCommand } = await import('../corpus/record/record');
    for (const sentence of await recordCommand({ corpus, program: compiler, args, directory: process.cwd() }))
      note(sentence);
  } catch (error) {
    note(`This command was not recorded: ${messageOf(error)}`);
  }
  return exit;
}
