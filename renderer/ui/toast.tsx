import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { Toast } from 'radix-ui';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf } from '../../shared/errors';
import { Button, IconButton } from './button';

interface ToastAction {
  label: string;
  run: () => unknown;
}

interface Message {
  id: number;
  text: string;
  tone: 'success' | 'error';
  action?: ToastAction;
}

const MOST_SHOWN = 4;
const useToasts = create<{ messages: Message[] }>(() => ({ messages: [] }));
let lastId = 0;

function show(message: Omit<Message, 'id'>): void {
  useToasts.setState(({ messages }) => ({ messages: [...messages, { ...message, id: ++lastId }].slice(-MOST_SHOWN) }));
}

function dismiss(id: number): void {
  useToasts.setState(({ messages }) => ({ messages: messages.filter((message) => message.id !== id) }));
}

/** Confirms that something happened, perhaps with a way to undo it. */
export function toast(text: string, action?: ToastAction): void {
  show({ text, tone: 'success', action });
}

export function toastError(error: unknown): void {
  show({ text: messageOf(error), tone: 'error' });
}

export function Toasts(): ReactNode {
  const messages = useToasts((state) => state.messages);
  return (
    <Toast.Provider>
      {messages.map(({ id, text, tone, action }) => (
        <Toast.Root
          key={id}
          className={`toast tone-${tone}`}
          duration={action || tone === 'error' ? 15_000 : 4000}
          onOpenChange={() => dismiss(id)}
        >
          {tone === 'error' ? <CircleAlert /> : <CircleCheck />}
          <Toast.Description className="notice-text">{text}</Toast.Description>
          {action && (
            <Toast.Action asChild altText={action.label}>
              <Button size="small" onClick={() => void Promise.resolve(action.run()).catch(toastError)}>
                {action.label}
              </Button>
            </Toast.Action>
          )}
          <Toast.Close asChild>
            <IconButton label="Dismiss" icon={X} size="small" />
          </Toast.Close>
        </Toast.Root>
      ))}
      <Toast.Viewport className="toasts" />
    </Toast.Provider>
  );
}
