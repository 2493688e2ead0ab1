import type { Area } from '../grid.ts';
import { EXCUSE } from '../values/labels.ts';
import {
  isValue,
  looksLikeNames,
  namesTypedColumns,
  typedColumns,
  type SampleRow,
} from './sample.ts';

/** What survey tools write under a question that has one answer. */
const ANY_ANSWER = /^(?:open-ended )?response$/i;

/** The merged cells that begin on one line. */
export type Spans = Pick<Area, 'left' | 'right'>[];

function filledIn({ texts }: SampleRow): number[] {
  return [...texts.keys()].filter((at) => texts[at]);
}

/** Whether `upper` names groups of the columns that `lower` names. */
export function isStacked(
  upper: SampleRow,
  lower: SampleRow,
  body: SampleRow[],
  spans: Spans,
): boolean {
  const [above, below] = [filledIn(upper), filledIn(lower)];
  if (lower.afterGap || (upper.prose && above.length > 1) || body.length === 0) return false;
  // A title starts at the table's edge, and has its line to itself.
  const edge = Math.min(below[0] ?? 0, filledIn(body[0]!)[0] ?? 0);
  if (above.length === 1 && above[0]! <= edge) return false;
  if (above.some((at) => upper.texts[at]?.endsWith(':'))) return false;
  if (!lower.texts[edge] && lower.texts.some((text) => ANY_ANSWER.test(text))) return true;
  if (!looksLikeNames(lower, body)) return false;

  const divides = ({ left, right }: Spans[number]): boolean =>
    below.filter((at) => at >= left && at <= right).length > 1;
  if (spans.some(divides)) return true;
  if (
    !namesTypedColumns(lower, body) &&
    typedColumns(body).filter((it) => lower.texts[it.index]).length < 2
  )
    return false;
  const groups = above.filter(
    (at) => lower.texts[at] && lower.texts[at + 1] && !upper.texts[at + 1],
  );
  const interlocks = above.some((at) => !lower.texts[at]) && groups.length > 0;
  const hasRepeats = new Set(below.map((at) => lower.texts[at])).size < below.length;
  const isSpread = groups.length > 1 && groups.length === above.length && above[0]! > edge;
  const typed = typedColumns(body).map(({ index }) => lower.texts[index] ?? '');
  const namesAll =
    typed.length > 0 && typed.every((it) => /^\p{Lu}\p{Ll}/u.test(it) && !EXCUSE.test(it));
  const headsGroups =
    namesAll && above.length > 1 && groups.length > 0 && !upper.kinds.some(isValue);
  return (
    headsGroups ||
    interlocks ||
    isSpread ||
    (hasRepeats && above.length > 1 && looksLikeNames(upper, body))
  );
}

/** The names under a group, each with the group's name in front. */
export function joinNames(upper: string[], lower: string[], spans: Spans): string[] {
  let group = '';
  return Array.from({ length: Math.max(upper.length, lower.length) }, (_, at) => {
    const isMerged = spans.some(({ left, right }) => at > left && at <= right);
    const continues = spans.length > 0 ? isMerged : lower[at] && lower[at - 1];
    group = upper[at] || (continues ? group : '');
    const name = lower[at] ?? '';
    const addsNothing = name === group || (group !== '' && ANY_ANSWER.test(name));
    return addsNothing ? group : `${group} ${name}`.trim();
  });
}

function squeezed(text = ''): string {
  return text.toLowerCase().replace(/[\s_]/g, '');
}

function isImportIds(row: SampleRow | undefined): boolean {
  return row?.texts[0]?.startsWith('{"ImportId"') ?? false;
}

/** How many rows under a survey's header give its questions in full, or their ids. */
export function descriptionRows(header: SampleRow, [first, ...body]: SampleRow[]): number {
  if (!first) return 0;
  if (isImportIds(body[0])) return 2;
  if (isImportIds(first)) return 1;
  const typed = typedColumns(body);
  const echoes = first.texts.some(
    (text, at) => text && squeezed(text) === squeezed(header.texts[at]),
  );
  const isAllWords =
    !first.kinds.some(isValue) && typed.every((it) => first.kinds[it.index] === 'text');
  const isRepeat = first.texts.join() === header.texts.join();
  return Number(typed.length > 1 && echoes && isAllWords && !isRepeat);
}
