import type { z } from 'zod';
import type { OutputOf } from './call';
import { clusterCalls } from './calls/cluster';
import { corpusCalls } from './calls/corpus';
import { inspectCalls } from './calls/inspect';
import { policiesCalls } from './calls/policies';
import { runsCalls, type RunsEvents } from './calls/runs';
import { systemCalls, type SystemEvents } from './calls/system';

/** The one contract between the renderer and the workbench. */
export const calls = {
  ...systemCalls,
  ...corpusCalls,
  ...runsCalls,
  ...policiesCalls,
  ...inspectCalls,
  ...clusterCalls,
};

export type CallName = keyof typeof calls;
export type CallInput<Name extends CallName> = z.input<(typeof calls)[Name]['input']>;
export type CallOutput<Name extends CallName> = OutputOf<(typeof calls)[Name]>;

export type Events = SystemEvents & RunsEvents;
export type EventName = keyof Events;
