/** `argv` is what follows `whittle cc`. Sets `process.exitCode`. */
export async function runCc(_argv: string[]): Promise<void> {
  throw new Error('The launcher is not part of this build.');
}
