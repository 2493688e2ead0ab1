import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeTyping, placesAfter } from '../../src/model/text-merge.ts';

/** Types key by key at the `|` of a text, unaware that it has become `present`. */
function typeInto(marked: string, keys: string, present: string) {
  let [caret, seen] = [marked.indexOf('|'), marked.replace('|', '')];
  let last;
  for (const key of keys) {
    const start = key === '⌫' ? seen.slice(0, caret - 1) : seen.slice(0, caret) + key;
    const after = start + seen.slice(caret);
    last = mergeTyping({ before: seen, after, caret: start.length }, last?.text ?? present, last);
    [seen, caret] = [after, start.length];
  }
  return last.text;
}

test.each([
  ['Plan|', ' for May', 'Plan\n\nBy Grace', 'Plan for May\n\nBy Grace'],
  ['Plan|', '\n\nBy Ada', 'Plan for May', 'Plan for May\n\nBy Ada'],
  ['Plan|', '\n\nBy Ada', 'Plan\n\nBy Grace', 'Plan\n\nBy Grace\n\nBy Ada'],
  ['- a|\n- b', '\n- x', '- a\n- y\n- b', '- a\n- x\n- y\n- b'],
  ['Plan\n|', 'Ada', 'Plan\n\nGrace', 'Plan\nAda\nGrace'],
  ['The |end', 'very ', '# Title\nThe end', '# Title\nThe very end'],
  ['Due Monday|', '⌫⌫⌫⌫⌫⌫Friday', 'Report: Due Monday', 'Report: Due Friday'],
  ['Old |words', 'and new ', '', 'and new '],
  ['😀|', '😁', '😂😀', '😂😀😁'],
])('typing in %j the keys %j, while it becomes %j, gives %j', (text, keys, present, merged) => {
  expect(typeInto(text, keys, present)).toBe(merged);
});

test('typing stays in one piece, and takes nothing from a colleague, whatever they wrote', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' ', '\n'), maxLength: 12 });
  const word = fc.string({ unit: fc.constantFrom('a', 'b', ' '), minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(text, text, word, text, (start, end, keys, present) => {
      const merged = typeInto(`${start}|${end}`, `<${keys}>`, present);
      expect(merged.replace(`<${keys}>`, '')).toBe(present);
    }),
    { seed: 13, numRuns: 500 },
  );
});

test('a caret keeps its place in the text, and stays before what is added there', () => {
  expect(placesAfter('one two', 'zero one two three', [3, 7])).toEqual([8, 12]);
});
