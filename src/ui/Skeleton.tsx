import clsx from 'clsx';
import type { ReactNode } from 'react';
import styles from './Skeleton.module.css';

interface SkeletonProps {
  width?: number | string;
  height?: number | string;
  className?: string;
}

export function Skeleton({ width, height, className }: SkeletonProps): ReactNode {
  return (
    <span aria-hidden className={clsx(styles.skeleton, className)} style={{ width, height }} />
  );
}
