import clsx from 'clsx';
import type { ComponentProps, CSSProperties, ReactNode } from 'react';
import styles from './Stack.module.css';

interface StackProps extends ComponentProps<'div'> {
  /** A step of the `--space-N` scale. */
  gap?: 1 | 2 | 3 | 4 | 5 | 6 | 7;
  align?: CSSProperties['alignItems'];
  justify?: CSSProperties['justifyContent'];
}

export function Stack({
  gap = 3,
  align,
  justify,
  className,
  style,
  ...rest
}: StackProps): ReactNode {
  const layout = { gap: `var(--space-${gap})`, alignItems: align, justifyContent: justify };
  return (
    <div className={clsx(styles.stack, className)} style={{ ...layout, ...style }} {...rest} />
  );
}

interface RowProps extends StackProps {
  wrap?: boolean;
  /** Gives every child the same width. */
  even?: boolean;
}

export function Row({ gap = 2, wrap, even, className, ...rest }: RowProps): ReactNode {
  return (
    <Stack
      gap={gap}
      className={clsx(styles.row, wrap && styles.wrap, even && styles.even, className)}
      {...rest}
    />
  );
}
