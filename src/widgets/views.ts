import type { ComponentType } from 'react';
import type { ViewProps } from './contract.ts';
import { lazyKinds } from './parts/lazy-kinds.ts';
import type { ConfigOf, WidgetKind } from './specs.ts';

const VIEWS: {
  [Kind in WidgetKind]: () => Promise<{ View: ComponentType<ViewProps<ConfigOf<Kind>>> }>;
} = {
  number: () => import('./number/View.tsx'),
  line: () => import('./line/View.tsx'),
  area: () => import('./area/View.tsx'),
  bar: () => import('./bar/View.tsx'),
  donut: () => import('./donut/View.tsx'),
  scatter: () => import('./scatter/View.tsx'),
  funnel: () => import('./funnel/View.tsx'),
  progress: () => import('./progress/View.tsx'),
  leaderboard: () => import('./leaderboard/View.tsx'),
  table: () => import('./table/View.tsx'),
  pivot: () => import('./pivot/View.tsx'),
  text: () => import('./text/View.tsx'),
  image: () => import('./image/View.tsx'),
};

/** Render `<WidgetView kind={…} {...viewProps} />` inside Suspense and an error boundary. */
export const { Component: WidgetView, preload: preloadView } = lazyKinds<ViewProps>(
  async (kind) => (await VIEWS[kind]()).View,
);
