import { create, type StoreApi, type UseBoundStore } from 'zustand';
import type { Progress } from '../../shared/call';
import { messageOf } from '../../shared/errors';
import { type CallOptions, isCancellation } from '../api';

interface LastingTask {
  running: boolean;
  progress?: Progress;
  error?: string;
  /** Cancels any earlier work. Gives whether `work` ended well. */
  run: (work: (options: CallOptions) => Promise<void>) => Promise<boolean>;
  cancel: () => void;
}

/** Long work whose progress and Cancel button are still there when the user comes back to its screen. */
export function createLastingTask(): UseBoundStore<StoreApi<LastingTask>> {
  let latest: AbortController | undefined;
  return create<LastingTask>((set) => ({
    running: false,
    cancel: () => latest?.abort(),
    async run(work) {
      latest?.abort();
      const controller = (latest = new AbortController());
      const update = (state: Partial<LastingTask>): void => void (latest === controller && set(state));
      update({ running: true, progress: undefined, error: undefined });
      try {
        await work({ signal: controller.signal, onProgress: (progress) => update({ progress }) });
        return true;
      } catch (error) {
        if (!isCancellation(error)) update({ error: messageOf(error) });
        return false;
      } finally {
        update({ running: false });
      }
    },
  }));
}
