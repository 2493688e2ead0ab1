import type { MouseEvent, ReactNode } from 'react';
import { Sector } from 'recharts';

export interface Arc {
  /** Of the whole ring, from 0 to 1. */
  share: number;
  fill: string;
  opacity: number;
  onClick: (event: MouseEvent) => void;
}

interface RingProps {
  arcs: readonly Arc[];
  diameter: number;
  gap: number;
}

/** Clockwise from the top. */
export function Ring({ arcs, diameter, gap }: RingProps): ReactNode {
  const radius = diameter / 2;
  const angleAfter = (count: number): number =>
    90 - 360 * arcs.slice(0, count).reduce((sum, arc) => sum + arc.share, 0);
  return (
    <svg width={diameter} height={diameter} aria-hidden>
      {arcs.map(({ fill, opacity, onClick }, index) => (
        <Sector
          key={index}
          cx={radius}
          cy={radius}
          innerRadius={0.7 * radius}
          outerRadius={radius}
          startAngle={angleAfter(index)}
          endAngle={angleAfter(index + 1)}
          fill={fill}
          opacity={opacity}
          stroke="var(--surface)"
          strokeWidth={gap}
          onClick={onClick}
        />
      ))}
    </svg>
  );
}
