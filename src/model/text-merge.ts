import Delta from 'quill-delta';

/** One keystroke, paste or deletion in a text that others may be changing too. */
export interface Typing {
  before: string;
  after: string;
  /** Where it left the caret, which tells a typed letter from the same one beside it. */
  caret: number;
}

export interface Merge {
  /** With both people's changes. */
  text: string;
  /** The text as its typist saw it, and the others' changes that lead from there to `text`. */
  typed: string;
  theirs: Delta;
}

function documentOf(text: string): Delta {
  return new Delta().insert(text);
}

function changesBetween(from: string, to: string, caretInFrom?: number): Delta {
  return documentOf(from).diff(documentOf(to), caretInFrom);
}

function insertedBy({ ops }: Delta): string {
  return ops.map(({ insert }) => (typeof insert === 'string' ? insert : '')).join('');
}

/**
 * Makes some typing in the text as it is at `present`. Pass the merge of the keystroke before as
 * `last`: a comparison could mistake the letters typed so far for some of a colleague's.
 */
export function mergeTyping(
  { before, after, caret }: Typing,
  present: string,
  last?: Merge,
): Merge {
  const theirs =
    last?.typed === before
      ? last.theirs.compose(changesBetween(last.text, present))
      : changesBetween(before, present);
  const at = caret - (after.length - before.length);
  const mine = changesBetween(before, after, at);

  // Where both add text at one spot, what continues a line goes before what starts a new one.
  const theirsHere = present.slice(
    theirs.transformPosition(at, true),
    theirs.transformPosition(at),
  );
  const isLineStart = at === 0 || before[at - 1] === '\n';
  const theirsFirst =
    insertedBy(mine).startsWith('\n') || (isLineStart && !theirsHere.startsWith('\n'));
  return {
    text: insertedBy(documentOf(present).compose(theirs.transform(mine, theirsFirst))),
    typed: after,
    theirs: mine.transform(theirs, !theirsFirst),
  };
}

/** Where some places in a text are once it has changed. */
export function placesAfter(from: string, to: string, places: readonly number[]): number[] {
  const changes = changesBetween(from, to);
  return places.map((place) => changes.transformPosition(place, true));
}
