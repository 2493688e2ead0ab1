import { expect, test } from 'vitest';
import { asStored, valuesFor } from '../../../src/app/boards/editing/fields.ts';
import { History } from '../../../src/app/boards/editing/history.ts';

/** Two widgets, which the person changes with a history and a colleague without. */
function board() {
  const rows = {
    a: { title: 'Revenue', y: 0, deleted: false, config: { top: 5 } },
    b: { title: 'Units', y: 3, deleted: false, config: {} },
  };
  const history = new History();
  let now = 0;

  function colleague(id, { config, ...fields }: Record<string, unknown>) {
    const settings = Object.entries({ ...rows[id].config, ...(config as object) });
    rows[id] = {
      ...rows[id],
      ...fields,
      config: Object.fromEntries(settings.filter(([, it]) => it !== null)),
    };
  }
  function me(
    patches: Record<string, object>,
    { pause = 5000, content = undefined as object | undefined } = {},
  ) {
    const step = Object.entries(patches).map(([id, patch], index) => {
      const after = asStored({ ...patch });
      return {
        id,
        before: valuesFor(rows[id], after),
        after,
        incidental: index > 0,
        content: content && { ...content },
      };
    });
    history.record(step, (now += pause));
    for (const { id, after } of step) colleague(id, after);
  }
  function replay(direction: 'undo' | 'redo') {
    const changes = history[direction]((id) => rows[id]);
    for (const { id, after } of changes ?? []) colleague(id, after);
    return changes;
  }
  return { rows, history, me, colleague, undo: () => replay('undo'), redo: () => replay('redo') };
}

test('undo and redo walk back and forth through my changes', () => {
  const { rows, me, undo, redo } = board();
  const start = structuredClone(rows);
  me({ a: { title: 'Takings' } });
  me({ a: { config: { top: undefined, goal: 9 } } });
  const end = structuredClone(rows);
  expect(end.a.config).toEqual({ goal: 9 });

  undo();
  undo();
  expect(rows).toEqual(start);
  expect(undo()).toBeUndefined();
  redo();
  redo();
  expect(rows).toEqual(end);
});

test("undo leaves a colleague's other fields and settings alone", () => {
  const { rows, me, colleague, undo } = board();
  me({ a: { config: { top: 10 } } });
  colleague('a', { title: 'Hers', config: { goal: 1 } });
  undo();
  expect(rows.a).toMatchObject({ title: 'Hers', config: { top: 5, goal: 1 } });
});

test('undo spares what a colleague has changed since, and goes on to the step before', () => {
  const { rows, history, me, colleague, undo } = board();
  me({ b: { title: 'Pieces' } });
  me({ a: { title: 'Mine' } });
  colleague('a', { title: 'Hers' });
  expect(undo()).toEqual([]);
  expect(history.canRedo).toBe(false);
  undo();
  expect([rows.a.title, rows.b.title]).toEqual(['Hers', 'Units']);
});

test('redo spares it too, and a new change ends redoing', () => {
  const { rows, history, me, colleague, undo, redo } = board();
  me({ a: { title: 'Mine' } });
  undo();
  colleague('a', { title: 'Hers' });
  redo();
  expect(rows.a.title).toBe('Hers');

  me({ b: { y: 7 } });
  undo();
  me({ a: { y: 1 } });
  expect(history.canRedo).toBe(false);
});

test('a burst of typing is one step', () => {
  const { rows, me, undo } = board();
  for (const title of ['T', 'Ta', 'Tax']) me({ a: { title } }, { pause: 200 });
  undo();
  expect(rows.a.title).toBe('Revenue');
});

test("a colleague's change splits a burst", () => {
  const { rows, me, colleague, undo } = board();
  me({ a: { title: 'T' } });
  colleague('a', { title: 'Hers' });
  me({ a: { title: 'Ta' } }, { pause: 200 });
  undo();
  undo();
  expect(rows.a.title).toBe('Hers');
});

test('widgets that made way go back only with the one that moved', () => {
  const swap = { a: { y: 3 }, b: { y: 0 } };
  const alone = board();
  alone.me(swap);
  alone.undo();
  expect([alone.rows.a.y, alone.rows.b.y]).toEqual([0, 3]);

  const overtaken = board();
  overtaken.me(swap);
  overtaken.colleague('a', { y: 9 });
  overtaken.undo();
  expect([overtaken.rows.a.y, overtaken.rows.b.y]).toEqual([9, 0]);
});

test.each([
  ['deletes it while it is as I left it', {}, true],
  ['spares it once a colleague has worked on it', { config: { goal: 1 } }, false],
])('undoing the addition of a widget %s', (_, change, deleted) => {
  const { rows, me, colleague, undo } = board();
  rows.a.deleted = true;
  me({ a: { deleted: false } }, { content: { title: 'Revenue', config: { top: 5 } } });
  colleague('a', change);
  undo();
  expect(rows.a.deleted).toBe(deleted);
});
