import '../ui/theme.css';
import './shell/boot.css';
import { Provider } from 'jotai';
import { StrictMode, type ComponentType } from 'react';
import { createRoot } from 'react-dom/client';
import { loadConfig } from './backend/config.ts';
import { startSpareWorker } from './backend/spare-worker.ts';
import { isWall, showsRows, visit } from './backend/surface.ts';
import { reloadOnMissingChunk, reloadWhenServerAnswers } from './shell/reload.ts';
import { applyChosenTheme } from './shell/theme.ts';
import { store } from './state/store.ts';

/** A screen or a visitor loads none of the app, and the app none of theirs. */
async function loadSurface(): Promise<ComponentType> {
  // The server's headers say the same, but a static host may not send them.
  if (top !== self && !visit?.isEmbed) return () => <p>This page cannot be shown in a frame.</p>;
  // A browser that has this has all the rest.
  if (!('toSorted' in Array.prototype)) await import('./polyfills.ts');
  if (showsRows) startSpareWorker();
  await loadConfig();
  if (visit) return (await import('./visitor/VisitorPage.tsx')).VisitorPage;
  if (isWall) return (await import('./wall/Wall.tsx')).Wall;
  applyChosenTheme();
  return (await import('./shell/App.tsx')).startApp();
}

function render(Surface: ComponentType): void {
  createRoot(document.getElementById('root')!).render(
    <StrictMode>
      <Provider store={store}>
        <Surface />
      </Provider>
    </StrictMode>,
  );
}

reloadOnMissingChunk();
// In an older browser than this asks for, `boot.css` shows a message instead.
if (CSS.supports('inset', '0'))
  loadSurface().then(render, (error: unknown) => {
    console.error(error);
    reloadWhenServerAnswers();
  });
