import { expect, test } from 'vitest';
import { whereFolderWent } from '../../../src/app/files/folders.ts';

/** A file in each of these folders, whose id is its place. Null is a deleted one. */
const library = (folders: (string | null)[]) =>
  new Map(
    folders.flatMap((folder, id) => (folder === null ? [] : [[`${id}`, { id: `${id}`, folder }]])),
  );

test.each([
  ['is renamed', 'Q1', ['Q1', 'Q1/a', 'Q10'], ['First', 'First/a', 'Q10'], 'First'],
  ['holds only folders', 'Q1', ['Q1/a', 'Q1/b'], ['First/a', 'First/b'], 'First'],
  ['is inside a renamed one', 'Q1/a', ['Q1', 'Q1/a'], ['First', 'First/a'], 'First/a'],
  ['is new, inside a renamed one', 'Q1/new', ['Q1'], ['First'], 'First/new'],
  ['is moved', 'Q1', ['Q1', '2026'], ['2026/Q1', '2026'], '2026/Q1'],
  ['is left alone', 'Q1', ['Q1', 'b'], ['Q1', 'c'], undefined],
  ['loses some files', 'Q1', ['Q1', 'Q1'], ['Old', 'Q1'], undefined],
  ['loses its last file to another', 'Q1', ['Q1', 'Old'], ['Old', 'Old'], undefined],
  ['loses its last file to the top', 'Q1', ['Q1'], [''], undefined],
  ['is deleted', 'Q1', ['Q1'], [null], undefined],
  ['is the top', '', [''], ['Old'], undefined],
])('a folder that %s', (_name, path, before, after, expected) => {
  expect(whereFolderWent(path, library(before), library(after))).toBe(expected);
});
