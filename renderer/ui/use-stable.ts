import { useMemo } from 'react';

/** The same object for as long as its JSON is the same, so that a live update that changes nothing redraws nothing. */
export function useStable<T>(value: T): T {
  const json = JSON.stringify(value);
  return useMemo(() => JSON.parse(json) as T, [json]);
}
