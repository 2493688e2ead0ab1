import type { ReactNode } from 'react';
import { quote } from '../../../formats/errors.ts';
import type { KeyReport } from '../../../formats/index.ts';
import { formatCount } from '../../../model/format.ts';
import { Notice } from '../../../ui/Notice.tsx';
import { listOf } from './labels.ts';

interface KeyProblemsProps {
  report: KeyReport;
  /** What the report's numbers count. */
  unit: 'line' | 'row';
}

export function KeyProblems({ report: { blanks, duplicates }, unit }: KeyProblemsProps): ReactNode {
  const places = (numbers: number[]): string =>
    `${unit}${numbers.length > 1 ? 's' : ''} ${listOf(numbers)}`;
  return (
    <>
      {duplicates.count > 0 && (
        <Notice tone="error" title={`The key repeats in ${formatCount(duplicates.count, 'row')}`}>
          {duplicates.examples.map(({ key, lines }) => (
            <p key={lines[0]}>
              {quote(key.join(', '))} is on {places(lines)}.
            </p>
          ))}
          <p>Remove the repeats, or add a column to the key.</p>
        </Notice>
      )}
      {blanks.count > 0 && (
        <Notice tone="error" title={`The key is blank in ${formatCount(blanks.count, 'row')}`}>
          {blanks.count > blanks.lines.length ? 'Start with' : 'Fill in'} {places(blanks.lines)}, or
          choose another key.
        </Notice>
      )}
    </>
  );
}
