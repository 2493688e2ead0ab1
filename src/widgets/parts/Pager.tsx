import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../model/format.ts';
import type { ViewProps } from '../contract.ts';
import styles from './parts.module.css';
import type { Paging } from './use-paging.ts';

/** In em. */
export const PAGER_HEIGHT = 2;

interface PagerProps extends Paging, Pick<ViewProps, 'mode'> {
  note?: string;
}

export function Pager({ offset, limit, total, turn, mode, note }: PagerProps): ReactNode {
  const paged = total > limit;
  if (!paged && !note) return null;
  return (
    <div className={styles.pager}>
      <span className="truncate" title={note}>
        {note}
      </span>
      {paged && (
        <span>
          {formatNumber(offset + 1)}–{formatNumber(Math.min(offset + limit, total))} of{' '}
          {formatNumber(total)}
        </span>
      )}
      {paged && mode === 'app' && (
        <>
          <button type="button" data-chrome aria-label="Previous page" onClick={() => turn(-1)}>
            <ChevronLeft aria-hidden />
          </button>
          <button type="button" data-chrome aria-label="Next page" onClick={() => turn(1)}>
            <ChevronRight aria-hidden />
          </button>
        </>
      )}
    </div>
  );
}
