import type { ResultsPage } from './publication.ts';

/** A link's pictures are kept in the database, so a larger one is left out. */
export const MAX_SHARED_PICTURE_BYTES = 4 * 1024 * 1024;

/** Of the reasons why a link is closed, the only one that may pass. */
export const TURNED_OFF = 'This link has been turned off.';

export interface Share {
  id: string;
  workspace_id: string;
  board_id: string;
  widget_id: string | null;
  token: string;
  name: string;
  /** Read it with `boardViewSchema`. */
  view: Record<string, unknown>;
  is_frozen: boolean;
  is_embed: boolean;
  expires_at: string | null;
  created_by: string | null;
  creator_name: string;
  created_at: string;
  used_at: string | null;
}

/** What a visitor knows of their link. */
export interface VisitedLink extends Pick<Share, 'name' | 'is_embed' | 'expires_at'> {
  frozen_at: string | null;
}

export type SharePage = (ResultsPage & { link: VisitedLink }) | { closed: string };

/** Only pages under `/embed/` may be framed, and they show only links made for that. */
export function sharePath({ token, is_embed }: Pick<Share, 'token' | 'is_embed'>): string {
  return `/${is_embed ? 'embed' : 'share'}/${token}`;
}
