import { isFilled, isProse, textOf, type RawRow } from '../grid.ts';
import { kindOf, shapeOf } from '../values/shape.ts';
import { numberIn } from './sums.ts';

type Kind = ReturnType<typeof kindOf> | 'blank';

export interface SampleRow {
  texts: string[];
  kinds: Kind[];
  filled: number;
  /** Whether an empty line comes before it. */
  afterGap: boolean;
  prose: boolean;
  /** Whether it starts as a comment does. */
  marked: boolean;
}

export function sampleRow(row: RawRow, afterGap: boolean): SampleRow {
  const texts = Array.from(row, textOf);
  const kinds = texts.map((text) => (text === '' ? 'blank' : kindOf(shapeOf(text))));
  const marked = /^(?:#|\/\/) /.test(texts[0] ?? '');
  // `# Ticket,Owner` is a header.
  const comment = marked && (isProse(row) || kinds.some(isValue));
  return {
    texts,
    kinds,
    filled: comment ? 1 : row.filter(isFilled).length,
    marked,
    afterGap,
    prose: isProse(row),
  };
}

export function isValue(kind: Kind | undefined): boolean {
  return kind === 'number' || kind === 'date' || kind === 'boolean';
}

/** The columns in which most values are of one kind other than text. */
export function typedColumns(body: SampleRow[]): { index: number; kind: Kind }[] {
  const width = Math.max(0, ...body.map(({ kinds }) => kinds.length));
  return Array.from({ length: width }, (_, index) => index).flatMap((index) => {
    const kinds = body.map((row) => row.kinds[index]).filter((it) => it === 'text' || isValue(it));
    const kind = (['number', 'date', 'boolean'] as const).find(
      (candidate) => kinds.filter((it) => it === candidate).length > kinds.length * 0.6,
    );
    return kind ? [{ index, kind }] : [];
  });
}

function isYear(text: string | undefined): boolean {
  return /^(?:19|20)\d\d$/.test(text ?? '');
}

/** A shorter run, such as `3,4,5`, may count upwards by chance. */
const LONG_RUN = 6;

/** Names, or the years, days or steps that head a wide table. */
export function looksLikeNames({ texts, kinds }: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const headsOtherKind = (index: number): boolean =>
    kinds[index] === 'date' && typed.some((it) => it.index === index && it.kind === 'number');
  const valued = [...kinds.keys()].filter((at) => isValue(kinds[at]) && !headsOtherKind(at));
  if (valued.length === 0) return true;

  const values = valued.map((index) => Number(texts[index]));
  const strides = values.slice(1).map((value, at) => value - values[at]!);
  const under = body.flatMap((row) =>
    valued.flatMap((at) => numberIn(row.texts[at], 'point') ?? []),
  );
  if (valued.every((index) => isYear(texts[index]))) {
    if (valued.some((at) => body.length > 0 && body.every((row) => isYear(row.texts[at]))))
      return false;
    const isSeries = strides.length > 0 && strides.every((it) => it !== 0 && Math.abs(it) <= 10);
    return isSeries || under.filter((it) => it > 1000 && it < 4000).length <= under.length / 2;
  }

  const [stride = 0] = strides;
  if (strides.length < 2 || stride <= 0 || strides.some((it) => it !== stride)) return false;
  const hasCorner = valued[0] !== 0;
  const standsOut = !under.some((it) => it >= values[0]! && it <= values.at(-1)! * 2);
  return hasCorner && (values.length >= LONG_RUN || (standsOut && values[0]! > 5));
}

export function namesTypedColumns(row: SampleRow, body: SampleRow[]): boolean {
  const typed = typedColumns(body);
  const named = typed.filter(
    ({ index }) => !['blank', 'marker'].includes(row.kinds[index] ?? 'blank'),
  );
  return named.length > typed.length / 2;
}
