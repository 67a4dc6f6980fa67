import type { z } from 'zod';

/** One call of the API. Its input is validated on arrival; its output is typed only. */
export interface Call<Input extends z.ZodType, Output> {
  readonly input: Input;
  readonly output?: Output;
}

/** `takes(schema).gives<Output>()` declares a call. */
export function takes<Input extends z.ZodType>(input: Input): { gives<Output>(): Call<Input, Output> } {
  return { gives: () => ({ input }) };
}

export type Calls = Record<string, Call<z.ZodType, unknown>>;
export type OutputOf<C> = C extends Call<z.ZodType, infer Output> ? Output : never;

/** What a handler may do beside answering. */
export interface CallContext {
  /** Aborts when the caller cancels. */
  signal: AbortSignal;
  report: (progress: Progress) => void;
}

export interface Progress {
  activity: string;
  done: number;
  total: number;
}

export type Handlers<C extends Calls> = {
  [Name in keyof C]: (
    input: z.output<C[Name]['input']>,
    context: CallContext,
  ) => OutputOf<C[Name]> | Promise<OutputOf<C[Name]>>;
};
