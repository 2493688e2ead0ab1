import { computed, signal, type ReadonlySignal, type Signal } from '@preact/signals-core';
import { dequal } from 'dequal';

/**
 * A signal that `open` keeps up to date for as long as anything watches it. It stays open for
 * `lingerMs` after that, so that going from one page to another and back loads nothing twice.
 * `open` returns the function that closes it.
 */
export function onDemand<Value>(
  initial: Value,
  open: (value: Signal<Value>) => () => void,
  lingerMs = 0,
): Signal<Value> {
  let close: (() => void) | undefined;
  let closing: ReturnType<typeof setTimeout> | undefined;
  const value: Signal<Value> = signal(initial, {
    watched() {
      clearTimeout(closing);
      close ??= open(value);
    },
    unwatched() {
      closing = setTimeout(() => {
        close?.();
        close = undefined;
        value.value = initial;
      }, lingerMs);
    },
  });
  return value;
}

/** Like `computed`, but an equal value keeps the identity of the last, and so wakes nobody. */
export function computedByValue<Value>(compute: () => Value): ReadonlySignal<Value> {
  let last: Value;
  return computed(() => {
    const next = compute();
    if (!dequal(next, last)) last = next;
    return last;
  });
}

/** Resolves with the first of a signal's values that passes a test. */
export async function until<Value>(
  source: ReadonlySignal<Value>,
  test: (value: Value) => boolean,
): Promise<Value> {
  let stop: (() => void) | undefined;
  const passed = await new Promise<Value>((resolve) => {
    stop = source.subscribe((it) => test(it) && resolve(it));
  });
  stop?.();
  return passed;
}

/** Calls `make` once for each id. */
export function byId<Value>(make: (id: string) => Value): (id: string) => Value {
  const made = new Map<string, Value>();
  return (id) => {
    if (!made.has(id)) made.set(id, make(id));
    return made.get(id)!;
  };
}
