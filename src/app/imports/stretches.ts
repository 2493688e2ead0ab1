import type { Stretch } from '../../model/import.ts';
import type { RowId } from '../../model/row.ts';

/** Asks a question about each stretch of a dataset's rows in turn. */
export async function askAllStretches<Answer>(
  ask: (after: RowId) => Promise<Stretch<Answer>>,
): Promise<[Answer, ...Answer[]]> {
  let latest = await ask(0);
  const answers: [Answer, ...Answer[]] = [latest];
  while (latest.next !== null) answers.push((latest = await ask(latest.next)));
  return answers;
}
