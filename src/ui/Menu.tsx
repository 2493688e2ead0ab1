import clsx from 'clsx';
import { Check, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './popup.module.css';

interface MenuProps {
  /** A Button or an IconButton. */
  trigger: ReactElement;
  align?: 'start' | 'center' | 'end';
  open?: boolean;
  onOpenChange?: (open: boolean) => void;
  children: ReactNode;
}

/** An item may have opened a panel or an input, which should keep the focus that it took. */
function keepTakenFocus(event: Event): void {
  if (document.activeElement !== document.body) event.preventDefault();
}

export function Menu({ trigger, align = 'end', children, ...rest }: MenuProps): ReactNode {
  return (
    <Radix.Root modal={false} {...rest}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          className={clsx(styles.popup, styles.menu)}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          onCloseAutoFocus={keepTakenFocus}
        >
          {children}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

interface MenuItemProps {
  onSelect: () => void;
  icon?: LucideIcon;
  shortcut?: string;
  /** Makes the item one of a set of choices. */
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  shortcut,
  checked,
  danger,
  children,
  ...rest
}: MenuItemProps): ReactNode {
  const choice = checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked };
  return (
    <Radix.Item className={clsx(styles.item, danger && styles.danger)} {...choice} {...rest}>
      {Icon && <Icon aria-hidden />}
      <span className="truncate">{children}</span>
      {shortcut && <kbd aria-hidden>{shortcut}</kbd>}
      {checked && <Check aria-hidden />}
    </Radix.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }): ReactNode {
  return <Radix.Label className={clsx(styles.label, 'truncate')}>{children}</Radix.Label>;
}

export function MenuSeparator(): ReactNode {
  return <Radix.Separator className={styles.separator} />;
}
