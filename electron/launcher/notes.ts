export function note(text: string): void {
  console.error(`whittle: note: ${text}`);
}

/** `cause` completes "... because". */
export function notePlain(cause: string): void {
  note(`compiled without the policy, because ${cause}. --no-guard applies the policy unchecked.`);
}

export function noteFailure({ failure }: { failure?: string }): void {
  note(`compiled without the policy, because the compile failed with it (${failure}).`);
}
