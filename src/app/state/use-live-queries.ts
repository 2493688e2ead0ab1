import { signal, type ReadonlySignal } from '@preact/signals-core';
import { dequal } from 'dequal';
import { useAtomValue } from 'jotai';
import { useLayoutEffect, useMemo, useState } from 'react';
import { liveDataset } from '../../client/datasets/live-dataset.ts';
import type { Queries } from '../../client/datasets/worker-dataset.ts';
import type { Answer } from '../../client/datasets/worker-link.ts';
import { atomOf } from './atoms.ts';
import { client } from './client.ts';

/** Hands the client a value of React's, and again whenever it stops being equal to the last. */
export function useAsSignal<Value>(value: Value): ReadonlySignal<Value> {
  const [[given, give]] = useState(() => {
    const latest = signal(value);
    return [latest, (next: Value) => dequal(latest.peek(), next) || (latest.value = next)] as const;
  });
  useLayoutEffect(() => void give(value));
  return given;
}

/** Keeps some named queries answered, as `LiveDataset.answer` does. They are compared by value. */
export function useLiveQueries(datasetId: string, queries: Queries): Answer | undefined {
  const asked = useAsSignal(queries);
  const answer = useMemo(() => liveDataset(client, datasetId).answer(asked), [datasetId, asked]);
  return useAtomValue(atomOf(answer));
}
