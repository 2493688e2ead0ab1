import clsx from 'clsx';
import type { LucideIcon } from 'lucide-react';
// The package's index would put all of it among the code that a wall screen loads.
import * as Slot from 'radix-ui/slot';
import type { ComponentProps, ReactNode } from 'react';
import styles from './Button.module.css';
import { Spinner } from './Spinner.tsx';

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'sm' | 'md' | 'lg';
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the focus. */
  busy?: boolean;
  /** Styles its one child, such as a link, instead of rendering a button. */
  asChild?: boolean;
}

export function Button({
  variant = 'secondary',
  size = 'md',
  icon: Icon,
  busy,
  asChild,
  className,
  children,
  onClick,
  ...rest
}: ButtonProps): ReactNode {
  const Element = asChild ? Slot.Root : 'button';
  return (
    <Element
      type={asChild ? undefined : 'button'}
      className={clsx(styles.button, className)}
      data-variant={variant}
      data-size={size}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden />}
      <Slot.Slottable>{children}</Slot.Slottable>
    </Element>
  );
}
