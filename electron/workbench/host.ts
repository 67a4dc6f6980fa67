import type { EventName, Events } from '../../shared/api';
import type { PathRequest } from '../../shared/calls/system';

/** What only the desktop app can do. */
export interface Desktop {
  pickPath: (request: PathRequest) => Promise<string | undefined>;
  reveal: (path: string) => void;
  notify: (title: string, body: string) => void;
}

/** What the workbench gives to each slice's handlers. */
export interface Host {
  /** Sends an event to every open window. */
  emit: <Name extends EventName>(name: Name, payload: Events[Name]) => void;
  /** Registers work for when the workbench closes. */
  onDispose: (dispose: () => void | Promise<void>) => void;
  /** Shows a desktop notification, or has the browser show one. */
  notify: (title: string, body: string) => void;
  /** Absent when the workbench is served to a browser. */
  desktop?: Desktop;
}
