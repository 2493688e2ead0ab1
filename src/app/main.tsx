import '../ui/theme.css';
import { Provider } from 'jotai';
import { lazy, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { isWall } from './live/surface.ts';
import { store } from './live/store.ts';

// A screen loads none of the app, and the app none of the wall.
const Surface = lazy(async () => ({
  default: isWall ? (await import('./wall/Wall.tsx')).Wall : (await import('./shell/App.tsx')).App,
}));

createRoot(document.getElementById('root')!).render(
  <StrictMode>
    <Provider store={store}>
      <Surface />
    </Provider>
  </StrictMode>,
);
