import clsx from 'clsx';
import { Popover as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import { FieldContext } from './field-context.ts';
import styles from './popup.module.css';

interface PopoverProps {
  trigger: ReactElement;
  /** The popover's accessible name. */
  label: string;
  align?: 'start' | 'center' | 'end';
  /** In pixels; it never grows past the window. */
  width?: number;
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  className?: string;
  children: ReactNode;
}

export function Popover({
  trigger,
  label,
  align = 'start',
  width,
  className,
  children,
  ...rest
}: PopoverProps): ReactNode {
  return (
    <Radix.Root {...rest}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          aria-label={label}
          className={clsx(styles.popup, styles.popover, className)}
          style={{ width }}
          align={align}
          sideOffset={6}
          collisionPadding={8}
        >
          <FieldContext value={{}}>{children}</FieldContext>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
