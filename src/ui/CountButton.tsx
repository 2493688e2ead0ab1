import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import styles from './CountButton.module.css';
import { Tooltip } from './Tooltip.tsx';

interface CountButtonProps extends Omit<ButtonProps, 'children' | 'asChild'> {
  icon: LucideIcon;
  label: string;
  unread: number;
}

/** An icon, with how many things behind it are unread. */
export function CountButton({ label, unread, ...rest }: CountButtonProps): ReactNode {
  return (
    <Tooltip content={label}>
      <Button
        variant="ghost"
        aria-label={unread > 0 ? `${label}, ${unread} unread` : label}
        className={styles.button}
        data-square
        {...rest}
      >
        {unread > 0 && <span className={styles.count}>{unread > 99 ? '99+' : unread}</span>}
      </Button>
    </Tooltip>
  );
}
