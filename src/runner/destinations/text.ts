// A message as plain text, which each kind of destination then escapes in its own way.
import type { Message, Section } from '../../model/message.ts';

const BAR_BLOCKS = 10;
const LONGEST_LINE = 400;

/** Cuts between characters, never within one. `length` counts as JavaScript does. */
export function shortened(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…`;
}

/** So that no cell can pass for a line of the message's own. */
export function oneLine(text: string, length = LONGEST_LINE): string {
  return shortened(text.replaceAll(/[^\S\u00a0]+|\p{Cc}+/gu, ' ').trim(), length);
}

export interface Paragraph {
  heading?: string;
  lines: string[];
}

function linesOf({ figure, verdict, notes, bars = [], table }: Section): string[] {
  const bar = (share: number): string =>
    '█'.repeat(Math.round(share * BAR_BLOCKS)).padEnd(BAR_BLOCKS, '░');
  return [
    [figure, verdict?.label].filter(Boolean).join(' · '),
    ...bars.map(
      ({ label, value, share }) => `${bar(share)} ${[label, value].filter(Boolean).join(': ')}`,
    ),
    ...(table ? [table.head, ...table.rows] : []).map((cells) => cells.join(' | ')),
    ...notes,
  ];
}

/**
 * What lies between a message's title and its age. Where it does not all fit, its end gives way to a
 * line that says so. `sizeOf` is what a paragraph costs the destination.
 */
export function paragraphsOf(
  { lines, sections = [] }: Message,
  room = Infinity,
  sizeOf: (paragraph: Paragraph) => number = () => 0,
): Paragraph[] {
  const all: Paragraph[] = [
    { lines },
    ...sections.map((it) => ({ heading: oneLine(it.title, 150), lines: linesOf(it) })),
  ];
  const kept: Paragraph[] = [];
  for (const { heading, lines: own } of all) {
    const paragraph = { heading, lines: own.map((line) => oneLine(line)).filter(Boolean) };
    if (paragraph.lines.length === 0) continue;
    const wanted = paragraph.lines.length;
    while (paragraph.lines.length > 0 && sizeOf(paragraph) > room) paragraph.lines.pop();
    if (paragraph.lines.length > 0) kept.push(paragraph);
    if (paragraph.lines.length < wanted) return [...kept, { lines: ['The link has the rest.'] }];
    room -= sizeOf(paragraph);
  }
  return kept;
}

export const LINK_LABEL = 'Open in Tallywall';
