import { FIGURES, type Figure, type Standing } from '../../model/standing.ts';
import { formatShare, NO_VALUE } from './format-value.ts';

/** `show` writes an amount of what is measured. */
export function formatFigure(
  standing: Standing | undefined,
  figure: Figure,
  show: (amount: number) => string,
): string {
  const value = standing?.[figure];
  if (value === undefined) return NO_VALUE;
  if (figure === 'target') return show(value);
  if (figure !== 'difference') return formatShare(value);
  // Shares differ by points.
  return ['−', '', '+'][Math.sign(value) + 1] + show(Math.abs(value)).replace(/\s?%$/, ' pts');
}

/** "82% of $120K · −$21K · 104% of pace", as far as the figures are wanted and known. It begins with `amount`, if given. */
export function describeStanding(
  standing: Standing,
  figures: readonly Figure[],
  show: (amount: number) => string,
  amount?: string,
): string {
  const [target, percent, difference, pace] = FIGURES.map(
    (it) => figures.includes(it) && standing[it] !== undefined && formatFigure(standing, it, show),
  );
  const parts = [
    amount && (target && !percent ? `${amount} of ${target}` : amount),
    percent ? `${percent} of ${target || 'target'}` : !amount && target && `Target ${target}`,
    difference,
    pace && `${pace} of pace`,
  ];
  return parts.filter(Boolean).join(' · ');
}
