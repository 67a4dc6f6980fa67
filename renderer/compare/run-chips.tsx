import { X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { call } from '../api';
import { Link } from '../app/link';
import { IconButton } from '../ui/button';
import { toastError } from '../ui/toast';
import type { Entry } from './overlay';

function ColourInput({ label, colour, runIds: [id] }: Entry): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  // React's onChange fires all through a drag in the picker; the native event only once the colour is chosen.
  useEffect(() => {
    const element = input.current as HTMLInputElement;
    const save = (): void => void call('runs.label', { id, colour: element.value }).catch(toastError);
    element.value = colour;
    element.addEventListener('change', save);
    return () => element.removeEventListener('change', save);
  }, [id, colour]);
  return <input ref={input} type="color" aria-label={`Colour of ${label}`} title="Change the colour" />;
}

/** The legend of all the charts. */
export function RunChips({
  entries,
  onRemove,
}: {
  entries: readonly Entry[];
  onRemove: (runIds: string[]) => void;
}): ReactNode {
  return (
    <ul className="run-chips row" aria-label="Compared runs">
      {entries.map((entry) => (
        <li key={entry.runIds[0]}>
          <ColourInput {...entry} />
          {entry.runIds.length === 1 ? (
            <Link className="truncate" to={{ screen: 'run', runId: entry.runIds[0] }}>
              {entry.label}
            </Link>
          ) : (
            <span className="truncate" title="The band runs from the lowest run to the highest.">
              {entry.label}
            </span>
          )}
          {entry.dashed && <span className="muted">&nbsp;(dashed)</span>}
          <IconButton label={`Leave out ${entry.label}`} icon={X} size="small" onClick={() => onRemove(entry.runIds)} />
        </li>
      ))}
    </ul>
  );
}
