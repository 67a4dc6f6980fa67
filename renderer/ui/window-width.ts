import { useSyncExternalStore } from 'react';

function onResize(listener: () => void): () => void {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

/** What `choose` makes of the window's width. It must give the same value while nothing need be drawn again. */
export function useByWindowWidth<Choice>(choose: (width: number) => Choice): Choice {
  return useSyncExternalStore(onResize, () => choose(innerWidth));
}
