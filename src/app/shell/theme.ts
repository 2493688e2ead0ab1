import { atomWithStorage } from 'jotai/utils';
import { store } from '../state/store.ts';

export type Theme = 'system' | 'light' | 'dark';

export const themeAtom = atomWithStorage<Theme>('tallywall-theme', 'system', undefined, {
  getOnInit: true,
});

export function applyChosenTheme(): void {
  function apply(): void {
    const theme = store.get(themeAtom);
    if (theme === 'system') delete document.documentElement.dataset.theme;
    else document.documentElement.dataset.theme = theme;
  }
  store.sub(themeAtom, apply);
  apply();
}
