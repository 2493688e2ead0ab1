import clsx from 'clsx';
import type { CSSProperties, ReactNode } from 'react';
import type { ChosenMark, ViewProps } from '../contract.ts';
import styles from './parts.module.css';

interface ChoiceProps extends Pick<ViewProps, 'onChoose'> {
  mark?: ChosenMark;
  chosen: boolean;
  className?: string;
  style?: CSSProperties;
  tabIndex?: number;
  children: ReactNode;
}

/** A button where the mark can be chosen, and plain text where it cannot. */
export function Choice({
  mark,
  chosen,
  onChoose,
  className,
  tabIndex,
  ...rest
}: ChoiceProps): ReactNode {
  if (!mark || !onChoose) return <span className={className} {...rest} />;
  return (
    <button
      type="button"
      aria-pressed={chosen}
      tabIndex={tabIndex}
      className={clsx(styles.choice, className)}
      onClick={(event) => onChoose(mark, event)}
      {...rest}
    />
  );
}
