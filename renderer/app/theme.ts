import { create } from 'zustand';
import { persist } from 'zustand/middleware';

export type Theme = 'system' | 'light' | 'dark';

export const useTheme = create(
  persist<{ theme: Theme }>(() => ({ theme: 'system' }), { name: 'whittle-theme', version: 1 }),
);

/** Keeps the page's `data-theme` in step with the user's choice and the system's. */
export function followTheme(): void {
  const systemDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    const { theme } = useTheme.getState();
    const ofSystem = systemDark.matches ? 'dark' : 'light';
    document.documentElement.dataset.theme = theme === 'system' ? ofSystem : theme;
  };
  systemDark.addEventListener('change', apply);
  useTheme.subscribe(apply);
  apply();
}
