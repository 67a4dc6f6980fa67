import { createJSONStorage, type PersistOptions, type PersistStorage } from 'zustand/middleware';
import { toastError } from '../ui/toast';

const DELAY_MS = 300;

const unwritten = new Map<string, unknown>();
const refused = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;

function write(): void {
  for (const [name, value] of unwritten) {
    try {
      localStorage.setItem(name, JSON.stringify(value));
      refused.delete(name);
    } catch {
      // An older value must not come back in its place.
      localStorage.removeItem(name);
      if (!refused.has(name))
        toastError('This selection is too large to outlast a reload. Save the subset by name to keep it.');
      refused.add(name);
    }
  }
  unwritten.clear();
}

addEventListener('pagehide', write);

/** Keeps a store over a reload or a restart. It writes once typing stops, since a subset may hold megabytes of names. */
export function keptStorage<State>(): PersistStorage<State> {
  return {
    getItem: (name) => JSON.parse(localStorage.getItem(name) ?? 'null') as ReturnType<PersistStorage<State>['getItem']>,
    setItem: (name, value) => {
      unwritten.set(name, value);
      clearTimeout(timer);
      timer = setTimeout(write, DELAY_MS);
    },
    removeItem: (name) => localStorage.removeItem(name),
  };
}

/** Keeps a small store over a reload, but not over a restart. */
export function overAReload<State>(name: string): PersistOptions<State> {
  return { name, storage: createJSONStorage(() => sessionStorage) };
}
