// A call ends with the page that made it, so the next page must say that it did.
const KEY = 'whittle-cut-short';

/** What each unfinished task last reported. */
export const activities = new Map<object, string>();

addEventListener('pagehide', () => sessionStorage.setItem(KEY, JSON.stringify([...activities.values()])));

/** The activities that a reload ended. Each is given once. */
export function takeCutShort(): string[] {
  const ended = JSON.parse(sessionStorage.getItem(KEY) ?? '[]') as string[];
  sessionStorage.removeItem(KEY);
  return ended;
}
