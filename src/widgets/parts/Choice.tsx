import clsx from 'clsx';
import type { CSSProperties, KeyboardEventHandler, ReactNode } from 'react';
import type { ChosenMark, ViewProps } from '../contract.ts';
import styles from './parts.module.css';

interface ChoiceProps extends Pick<ViewProps, 'onChoose'> {
  mark?: ChosenMark;
  chosen: boolean;
  className?: string;
  style?: CSSProperties;
  tabIndex?: number;
  onKeyDown?: KeyboardEventHandler;
  children: ReactNode;
}

/** A button where the mark can be chosen, and plain text where it cannot. */
export function Choice({
  mark,
  chosen,
  onChoose,
  className,
  tabIndex,
  onKeyDown,
  ...rest
}: ChoiceProps): ReactNode {
  if (!mark || !onChoose) return <span className={className} {...rest} />;
  return (
    <button
      type="button"
      aria-pressed={chosen}
      tabIndex={tabIndex}
      onKeyDown={onKeyDown}
      className={clsx(styles.choice, className)}
      onClick={(event) => onChoose(mark, event)}
      {...rest}
    />
  );
}
