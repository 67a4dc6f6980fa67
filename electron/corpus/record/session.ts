/** The recording of one command. */
export interface Session {
  /** The corpus. */
  root: string;
  directory: string;
  buildFolder: string;
  /** A folder that is removed afterwards. */
  scratch: string;
  signal?: AbortSignal;
}
