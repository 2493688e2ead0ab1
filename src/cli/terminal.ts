import { formatCount, formatNumber } from '../model/format.ts';
import type { ImportCounts } from '../model/import.ts';
import type { ImportProgress } from '../sync/run-import.ts';

const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\u001b[K';

const PHASES: Record<ImportProgress['phase'], string> = {
  waiting: 'Waiting for another import',
  writing: 'Sending',
  finishing: 'Finishing',
};

/** A file's control characters must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}+/gu, ' ');
}

/** Draws only on a terminal, so that a log file gets nothing but whole lines. */
export function showProgress({ phase, progress }: ImportProgress): void {
  if (!process.stderr.isTTY) return;
  const bar = '█'.repeat(Math.round(progress * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  process.stderr.write(`${CLEAR_LINE}${bar} ${Math.floor(progress * 100)}% ${PHASES[phase]}`);
}

export function say(line: string, stream: NodeJS.WriteStream = process.stdout): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  stream.write(`${printable(line)}\n`);
}

export function summaryOf(
  dataset: string,
  { added, changed, removed, rows }: ImportCounts,
): string {
  const counts = `${formatNumber(added)} added, ${formatNumber(changed)} changed, ${formatNumber(removed)} removed`;
  return `${dataset}: ${counts}; ${formatCount(rows, 'row')} now.`;
}
