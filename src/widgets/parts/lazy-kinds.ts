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
  const loads = new Map<WidgetKind, Promise<ComponentType<Props>>>();

  function componentOf(kind: WidgetKind): Promise<ComponentType<Props>> {
    const started = loads.get(kind);
    if (started) return started;

    // The registries' types tie each component to its kind's config, which `readWidget` checks.
    const promise = load(kind) as Promise<ComponentType<Props>>;
    loads.set(kind, promise);
    promise.then(
      // `use` reads these fields, and so does not suspend on what was preloaded.
      (value) => void Object.assign(promise, { status: 'fulfilled', value }),
      // Not at once: the render that waits for this must see it fail, or it would loop.
      () => setTimeout(() => loads.delete(kind), RETRY_AFTER_MS),
    );
    return promise;
  }

  return {
    Component: (props) => createElement(use(componentOf(props.kind)), props),
    preload: async (kind) => {
      await componentOf(kind);
    },
  };
}
