import * as z from 'zod/mini';
import { FIGURES, type Figure } from '../../model/standing.ts';

const figure = z.enum(FIGURES);

/** How a widget with no goal of its own shows its metric's target. */
export const targetSchema = z.object({
  showTarget: z._default(z.boolean(), true),
  /** Whether pace counts only these. Unless set it does for a target, and not for a typed goal. */
  workingDays: z.optional(z.boolean()),
});

export const figuresSchema = z.object({ figures: z.optional(z.array(figure)) });

/** Ranks groups by how they stand, rather than by their value. */
export const rankBySchema = z.object({ rankBy: z.optional(figure) });

export type TargetSettings = z.infer<typeof targetSchema> &
  z.infer<typeof figuresSchema> &
  z.infer<typeof rankBySchema>;

const USUAL_FIGURES: Figure[] = ['target', 'percent'];

/** In their usual order, and with any that the groups are ranked by. */
export function shownFigures({
  figures = USUAL_FIGURES,
  rankBy,
}: Partial<TargetSettings>): Figure[] {
  return FIGURES.filter((it) => it === rankBy || figures.includes(it));
}
