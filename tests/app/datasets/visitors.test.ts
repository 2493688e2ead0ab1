// @vitest-environment happy-dom
import { renderHook } from '@testing-library/react';
import { atom } from 'jotai';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { useVisitors } from '../../../src/app/datasets/use-visitors.ts';

const shared = vi.hoisted(() => vi.fn());
const nobody = atom([]);
vi.mock('../../../src/app/presence/peer-signal.ts', () => ({
  peerSignal: () => ({ share: (_, value) => shared(value), atom: () => nobody }),
}));
vi.mock('../../../src/app/state/client.ts', () => ({ client: { outbox: { realId: (id) => id } } }));

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function gridAt(rowId: number, isEditing = false) {
  const pin = { rowId, columnId: 'c1' };
  return {
    dataset: { id: 'd' },
    selection: { anchor: pin },
    draft: isEditing ? { pin } : undefined,
  };
}

/** Types in row 1 and presses Enter. */
function finishTyping() {
  const grid = renderHook(useVisitors, { initialProps: gridAt(1, true) });
  shared.mockClear();
  grid.rerender(gridAt(2));
  return grid;
}

test('the cursor follows a typed value a moment later', () => {
  finishTyping();
  expect(shared).not.toHaveBeenCalled();
  vi.runAllTimers();
  expect(shared.mock.calls).toEqual([[{ rowId: 2, columnId: 'c1', isEditing: false }]]);
});

test('a move meanwhile is shared at once, and not undone by the one that waited', () => {
  finishTyping().rerender(gridAt(3));
  expect(shared).toHaveBeenCalledOnce();
  vi.runAllTimers();
  expect(shared.mock.calls).toEqual([[{ rowId: 3, columnId: 'c1', isEditing: false }]]);
});
