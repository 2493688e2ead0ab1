import type { ReactNode } from 'react';
import { formatNumber } from '../../../model/format.ts';
import type { RowCounts } from '../../../model/import.ts';
import styles from './Preview.module.css';

interface TalliesProps {
  counts: RowCounts;
  examples?: Record<keyof RowCounts, string[]>;
}

export function Tallies({ counts, examples }: TalliesProps): ReactNode {
  return (
    <div className={styles.tallies} data-bare={!examples || undefined}>
      {(['added', 'changed', 'removed'] as const).map((kind) => (
        <div key={kind} className={styles.tally} data-kind={counts[kind] > 0 ? kind : 'none'}>
          <h3>
            <strong className="tabular">{formatNumber(counts[kind])}</strong> {kind}
          </h3>
          {examples && (
            <ul>
              {examples[kind].map((example, index) => (
                <li key={index} className="truncate" title={example}>
                  {example}
                </li>
              ))}
            </ul>
          )}
        </div>
      ))}
    </div>
  );
}
