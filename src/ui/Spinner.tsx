import { LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Spinner.module.css';

/** Without a label it is decoration, for use beside text that says what is happening. */
export function Spinner({ label }: { label?: string }): ReactNode {
  const icon = <LoaderCircle className={styles.spinner} aria-hidden />;
  if (!label) return icon;
  return (
    <span role="status" className={styles.status}>
      {icon}
      <span className="visually-hidden">{label}</span>
    </span>
  );
}
