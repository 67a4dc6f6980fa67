import { create } from 'zustand';
import type { Risk } from '../../shared/consent';

interface ConsentRequest {
  key: string;
  risks: Risk[];
  answer: (allowed: boolean) => void;
}

/** The questions that wait for the user, oldest first. */
export const useConsentRequests = create<{ requests: ConsentRequest[] }>(() => ({ requests: [] }));
const answers = new Map<string, Promise<boolean>>();

/** Calls that need the same consent share one question. */
export function askConsent(risks: Risk[]): Promise<boolean> {
  const key = JSON.stringify(risks);
  const answered =
    answers.get(key) ??
    new Promise<boolean>((answer) => {
      useConsentRequests.setState(({ requests }) => ({ requests: [...requests, { key, risks, answer }] }));
    }).finally(() => {
      answers.delete(key);
      useConsentRequests.setState(({ requests }) => ({ requests: requests.filter((request) => request.key !== key) }));
    });
  answers.set(key, answered);
  return answered;
}
