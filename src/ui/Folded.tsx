import { ChevronRight } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import styles from './Folded.module.css';
import { Stack } from './Stack.tsx';

interface FoldedProps {
  title: ReactNode;
  /** For content that has settings in force. */
  startsOpen?: boolean;
  children: ReactNode;
}

/** What few people need. It is not rendered until it is opened. */
export function Folded({ title, startsOpen = false, children }: FoldedProps): ReactNode {
  const [isOpen, setOpen] = useState(startsOpen);
  return (
    <Stack gap={2}>
      <button
        type="button"
        className={styles.toggle}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight aria-hidden />
        {title}
      </button>
      {isOpen && <Stack>{children}</Stack>}
    </Stack>
  );
}
