/** Work for a worker thread, with plain data in and out. `thread/worker.ts` lists them all. */
export interface Task<Input = never, Output = unknown> {
  name: string;
  /** `scratch` is the thread's own folder. */
  run(input: Input, scratch: string): Output | Promise<Output>;
}

export type Compute = <Input, Output>(task: Task<Input, Output>, input: Input) => Promise<Output>;

export type TaskMap = Record<string, (input: never) => unknown>;
export type Request = { name: string; input: unknown };
export type Reply = { output: unknown } | { error: string; isUserError: boolean };
