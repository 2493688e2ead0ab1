import type { AnswerOf } from '../model/api.ts';
import type { Row } from '../model/row.ts';
import { deliverTyping } from './deliver-typing.ts';
import { joinOutcomes, splitEdit } from './edit-parts.ts';
import type { CallEdit, Edit, EditAnswer, Outcome } from './edit.ts';
import { Refusal, UnknownFunction } from './errors.ts';
import { unlessWithdrawn } from './stall.ts';
import type { Transport } from './transport.ts';

type EditOfRows = Exclude<Edit, CallEdit>;

/** The statuses of a refusal that may be the fault of only some rows or cells. */
const SALVAGEABLE = new Set([409, 422]);

/** Rejects unless the database has had its say, and may then be tried again. */
export async function deliverEdit(transport: Transport, edit: Edit): Promise<Outcome> {
  if ('call' in edit) {
    return unlessRefused(edit, async () => ({ answer: await deliverCall(transport, edit) }));
  }
  // The outbox splits edits as they are made, so only one kept by release 0.1.0 has several parts.
  const parts = splitEdit(edit);
  const outcomes: Outcome[] = [];
  for (const part of parts) {
    const outcome = await unlessRefused(part, () => deliverRows(transport, part));
    if (isForMoreThan(part, outcome.answer)) return outcome;
    outcomes.push(outcome);
  }
  return joinOutcomes(parts, outcomes);
}

/** The first part has the whole edit's id, and so gets its answer if that had arrived in one piece. */
function isForMoreThan({ rows }: EditOfRows, answer: EditAnswer = {}): boolean {
  const { ids = [], changed = 0, removed = 0 } = answer;
  return (
    ids.length > rows.add.length || changed > rows.patch.length || removed > rows.remove.length
  );
}

async function unlessRefused(edit: Edit, deliver: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await deliver();
  } catch (error) {
    if (!(error instanceof Refusal) || error instanceof UnknownFunction) throw error;
    return { unsaved: { message: error.message, edit } };
  }
}

async function deliverCall(transport: Transport, edit: Edit & CallEdit): Promise<EditAnswer> {
  // The arguments were checked against the function when the edit was made.
  const args = { ...edit.args, mutation: edit.id } as never;
  if (edit.call === 'replace_text') return deliverTyping(transport, args, edit.caret);
  return unlessWithdrawn(await transport.call(edit.call, args)) as EditAnswer;
}

async function deliverRows(transport: Transport, edit: EditOfRows): Promise<Outcome> {
  const { add, patch, remove } = edit.rows;
  const rows = [
    ...patch.map(([id, cells]) => ({ ...cells, id })),
    ...add.map(([, cells]) => cells),
  ];
  const args = { dataset: edit.stream, rows, remove, by_hand: edit.byHand, mutation: edit.id };
  const answer = await transport.call('edit_records', args).catch((error: unknown) => {
    if (!(error instanceof Refusal && SALVAGEABLE.has(error.status))) throw error;
    return transport.call('salvage_edit', args).catch((failure: unknown) => {
      // To wait for the migration would hold up edits that the database can take.
      throw failure instanceof UnknownFunction ? error : failure;
    });
  });
  return outcomeOf(edit, unlessWithdrawn(answer));
}

/** Either function may give a salvaged edit's answer, since a repeat gets the first. */
function outcomeOf(edit: EditOfRows, answer: AnswerOf<'salvage_edit'>): Outcome {
  const { seq, reason = '', left_out: leftOut } = answer;
  if (!leftOut) return { answer };
  const { add, patch } = edit.rows;

  const leftOutOf = (rows: Row[], firstPlace: number): Row[] =>
    rows.flatMap(([id, cells], index): Row[] => {
      const columns = leftOut[firstPlace + index];
      if (columns === undefined) return [];
      return [[id, columns ? Object.fromEntries(columns.map((it) => [it, cells[it]])) : cells]];
    });
  const rows = { patch: leftOutOf(patch, 0), add: leftOutOf(add, patch.length), remove: [] };

  let added = 0;
  const ids = add.map(([draftId], index) =>
    leftOut[patch.length + index] === null ? draftId : answer.ids[added++]!,
  );
  return { answer: { seq, ids }, unsaved: { message: reason, edit: { ...edit, rows } } };
}
