import type { ComponentType } from 'react';
import type { EditorProps } from './contract.ts';
import { lazyKinds } from './parts/lazy-kinds.ts';
import type { ConfigOf, WidgetKind } from './specs.ts';

/** Apart from the views, so that a wall screen never fetches an editor. */
const EDITORS: {
  [Kind in WidgetKind]: () => Promise<{ Editor: ComponentType<EditorProps<ConfigOf<Kind>>> }>;
} = {
  number: () => import('./number/Editor.tsx'),
  line: () => import('./line/Editor.tsx'),
  area: () => import('./area/Editor.tsx'),
  bar: () => import('./bar/Editor.tsx'),
  donut: () => import('./donut/Editor.tsx'),
  scatter: () => import('./scatter/Editor.tsx'),
  funnel: () => import('./funnel/Editor.tsx'),
  progress: () => import('./progress/Editor.tsx'),
  leaderboard: () => import('./leaderboard/Editor.tsx'),
  table: () => import('./table/Editor.tsx'),
  pivot: () => import('./pivot/Editor.tsx'),
  text: () => import('./text/Editor.tsx'),
  image: () => import('./image/Editor.tsx'),
};

/** Render `<WidgetEditor key={id} kind={…} {...editorProps} />` inside Suspense. */
export const { Component: WidgetEditor } = lazyKinds<EditorProps>(
  async (kind) => (await EDITORS[kind]()).Editor,
);
