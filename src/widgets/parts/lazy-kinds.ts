import { createElement, use, type ComponentType, type ReactNode } from 'react';
import type { WidgetKind } from '../specs.ts';

interface LazyKinds<Props> {
  /** Suspends until the kind's code is there, unless that was preloaded. */
  Component: (props: Props & { kind: WidgetKind }) => ReactNode;
  preload: (kind: WidgetKind) => Promise<void>;
}

const RETRY_AFTER_MS = 1000;

/** Unlike React's `lazy`, this can load ahead, and tries again after a download has failed. */
export function lazyKinds<Props extends object>(
  load: (kind: WidgetKind) => Promise<unknown>,
): LazyKinds<Props> {
  const loading = new Map<WidgetKind, Promise<void>>();
  const loaded = new Map<WidgetKind, ComponentType<Props>>();

  function preload(kind: WidgetKind): Promise<void> {
    // The registries' types tie each component to its kind's config, which `readWidget` has checked.
    const promise =
      loading.get(kind) ??
      load(kind).then(
        (component) => void loaded.set(kind, component as ComponentType<Props>),
        (error: unknown) => {
          // Not at once: the render that waits for this must see it fail, or it would loop.
          setTimeout(() => loading.delete(kind), RETRY_AFTER_MS);
          throw error;
        },
      );
    loading.set(kind, promise);
    return promise;
  }

  function Component(props: Props & { kind: WidgetKind }): ReactNode {
    if (!loaded.has(props.kind)) use(preload(props.kind));
    const component = loaded.get(props.kind);
    return component && createElement(component, props);
  }

  return { Component, preload };
}
