export type Status = 'good' | 'warning' | 'bad' | 'neutral';

export interface Verdict {
  status: Status;
  label: string;
}

export interface GoalVerdict extends Verdict {
  /** While a paced period runs: where the value should be by now, and where it is heading. */
  pace?: { elapsed: number; expected: number; projected: number };
}

export const FIGURES = ['target', 'percent', 'difference', 'pace'] as const;
/** A way to put a value against its target. */
export type Figure = (typeof FIGURES)[number];

export const FIGURE_LABELS: Record<Figure, string> = {
  target: 'Target',
  percent: '% of target',
  difference: 'Difference',
  pace: 'Pace',
};

/** How a value stands against its target. One that is still to come has only the target. */
export interface Standing {
  target: number;
  /** The value as a fraction of the target, if that is above zero. */
  percent?: number;
  difference?: number;
  /** While the period runs: what has come so far, as a fraction of what should have. */
  pace?: number;
  verdict?: GoalVerdict;
}
