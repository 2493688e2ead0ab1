import type { Calendar } from './calendar.ts';

export const MAX_PLAYLIST_BOARDS = 20;
export const BOARD_SECONDS = { min: 5, max: 86_400 };
export const DEFAULT_BOARD_SECONDS = 30;
export const MAX_ANNOUNCEMENT_LENGTH = 200;

/** A screen checks in at least this often. */
export const CHECK_IN_MS = 20_000;

export type ScreenTheme = 'dark' | 'light' | 'system';

export interface PlaylistEntry {
  board: string;
  seconds: number;
}

export interface ScreenSettings {
  name: string;
  playlist: PlaylistEntry[];
  /** Read it with `boardViewSchema`. */
  view: Record<string, unknown>;
  theme: ScreenTheme;
}

/** All that the workspace's stream says of a screen. */
export interface PairedScreen {
  id: string;
  workspace_id: string;
  paired_at: string;
}

export interface ScreenNotice {
  title: string;
  text: string | null;
  isCelebration: boolean;
  until: string;
}

/** A presenter's board, which the screen shows for as long as they keep saying so. */
export interface ScreenPresentation {
  /** New for each presenter. */
  audience: string;
  name: string;
  board: string;
  /** The one to keep in sight, or to show alone if it is enlarged. */
  widget?: string;
  isEnlarged: boolean;
  until: string;
}

export interface Screen extends PairedScreen, ScreenSettings {
  time_zone: string;
  week_start: number;
  /** Empty or absent until the workspace's calendar is first changed. */
  calendar?: Partial<Calendar>;

  /** Shown instead of the playlist: until `featured_until`, or else until someone ends it. */
  featured_board_id: string | null;
  featured_until: string | null;
  announcement: string | null;
  announcement_until: string | null;
  identify_until: string | null;
  /** From an alert. */
  notice?: ScreenNotice | null;
  presentation?: ScreenPresentation | null;
  /** The screen reloads whenever this changes. */
  reloads: number;

  seen_at: string;
  shown_board_id: string | null;
  is_paused: boolean;
  /** In the display's own pixels. */
  width: number | null;
  height: number | null;
  /** False only on an installation with no runner, where it computes from whole datasets. */
  is_sent_results: boolean;
}

/** What `check_in_screen` answers: the screen's id, or while there is none, a code to pair it. */
export interface CheckIn {
  screen?: string;
  code?: string;
  /** The server's clock, in milliseconds. */
  now: number;
}

export interface Commands {
  featuredBoard?: string;
  announcement?: string;
  notice?: ScreenNotice;
  /** A name. */
  presenter?: string;
  isIdentifying: boolean;
}

/** The commands in force at a moment of the server's clock. */
export function commandsAt(screen: Screen, now: number): Commands {
  const lasts = (until: string | null): boolean => until !== null && Date.parse(until) > now;
  const isFeaturing = screen.featured_until === null || lasts(screen.featured_until);
  return {
    featuredBoard: (isFeaturing && screen.featured_board_id) || undefined,
    announcement: (lasts(screen.announcement_until) && screen.announcement) || undefined,
    notice: screen.notice && lasts(screen.notice.until) ? screen.notice : undefined,
    presenter:
      screen.presentation && lasts(screen.presentation.until)
        ? screen.presentation.name
        : undefined,
    isIdentifying: lasts(screen.identify_until),
  };
}

/** One check-in may be lost, and the next be slow. */
export function isOnline({ seen_at }: Pick<Screen, 'seen_at'>, now: number): boolean {
  return now - Date.parse(seen_at) < CHECK_IN_MS * 2.5;
}
