import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, type ButtonProps } from './Button.tsx';
import { Tooltip } from './Tooltip.tsx';

interface IconButtonProps extends Omit<ButtonProps, 'children' | 'asChild'> {
  icon: LucideIcon;
  /** Both the accessible name and the tooltip. */
  label: string;
  shortcut?: string;
}

export function IconButton({ label, shortcut, ...rest }: IconButtonProps): ReactNode {
  return (
    <Tooltip content={label} shortcut={shortcut}>
      <Button variant="ghost" aria-label={label} data-square {...rest} />
    </Tooltip>
  );
}
