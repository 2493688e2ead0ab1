import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../model/format.ts';
import { IconButton } from '../../../ui/IconButton.tsx';
import { TextInput } from '../../../ui/TextInput.tsx';
import { useDraft } from '../../../ui/use-draft.ts';
import styles from './Reshape.module.css';

interface PagerProps {
  /** From 0. */
  page: number;
  pages: number;
  onChange: (page: number) => void;
}

export function Pager({ page, pages, onChange }: PagerProps): ReactNode {
  const typed = useDraft(String(page + 1), (text) => {
    const number = Number(text.replaceAll(/\D/g, ''));
    if (number > 0) onChange(Math.min(number, pages) - 1);
  });
  if (pages < 2) return null;
  return (
    <div className={styles.pager}>
      <IconButton
        icon={ChevronLeft}
        label="Previous page"
        size="sm"
        disabled={page === 0}
        onClick={() => onChange(page - 1)}
      />
      <TextInput size="sm" aria-label="Page" inputMode="numeric" {...typed} />
      of {formatNumber(pages)}
      <IconButton
        icon={ChevronRight}
        label="Next page"
        size="sm"
        disabled={page === pages - 1}
        onClick={() => onChange(page + 1)}
      />
    </div>
  );
}
