import { atom, type Atom, type Getter } from 'jotai';
import { atomFamily } from 'jotai-family';
import type { BoardHead, PublishedBoard, PublishedWidget } from '../../model/publication.ts';
import { DEFAULT_BOARD_SECONDS } from '../../model/screen.ts';
import type { Placed } from '../boards/layout.ts';
import { fileUrlAtom } from '../files/use-file-url.ts';
import { wallPages, type Orientation } from './pages.ts';
import { presentedResultsAtom, resultsAtom } from './results.ts';
import { settingAtom } from './screen-atoms.ts';

/** A screenful: a board, or one page of a tall one. */
export interface Slide {
  key: string;
  board: string;
  head: BoardHead;
  page: number;
  pages: number;
  /** Where each widget goes on this page. */
  cells: (Placed & { widget: PublishedWidget })[];
  seconds: number;
  isPresented?: boolean;
}

const portrait = matchMedia('(orientation: portrait)');
const readOrientation = (): Orientation => (portrait.matches ? 'portrait' : 'landscape');
const orientationAtom = atom(readOrientation());
orientationAtom.onMount = (set) => {
  const update = (): void => set(readOrientation());
  update();
  portrait.addEventListener('change', update);
  return () => portrait.removeEventListener('change', update);
};

const playlistAtom = settingAtom((screen) => screen?.playlist ?? []);
const featuredBoardAtom = settingAtom((screen) => screen?.featured_board_id);

/** Reading its pictures keeps them here, so rotation goes on through an outage. */
function slidesOf(
  get: Getter,
  id: string,
  board: PublishedBoard | undefined,
  only?: string,
): Slide[] {
  if (!board) return [];
  const enlarged = only && board.widgets[only];
  const widgets = enlarged ? [{ ...enlarged, x: 0, w: 12, h: 8 }] : Object.values(board.widgets);
  for (const { picture = null } of widgets) get(fileUrlAtom(picture));
  const entry = get(playlistAtom).find((it) => it.board === id);
  const placed = widgets.map((widget) => ({ ...widget, widget }));

  return wallPages(placed, get(orientationAtom)).map((cells, page, { length: pages }) => ({
    key: `${id}/${page}`,
    board: id,
    head: board.head,
    page,
    pages,
    cells,
    seconds: entry?.seconds ?? DEFAULT_BOARD_SECONDS,
  }));
}

const boardSlidesAtom: (id: string) => Atom<Slide[]> = atomFamily((id: string) => {
  const boardAtom = atom((get) => get(resultsAtom).boards?.[id]);
  return atom((get) => slidesOf(get, id, get(boardAtom)));
});

export const playlistSlidesAtom = atom((get) =>
  get(playlistAtom).flatMap(({ board }) => get(boardSlidesAtom(board))),
);

export const featuredSlidesAtom = atom((get) => {
  const board = get(featuredBoardAtom);
  return board ? get(boardSlidesAtom(board)) : [];
});

const presentationAtom = settingAtom((screen) => screen?.presentation);

/** The one page that holds what the presenter is looking at. */
export const presentedSlidesAtom = atom((get): Slide[] => {
  const { board = '', widget, isEnlarged } = get(presentationAtom) ?? {};
  const results = get(presentedResultsAtom)?.boards?.[board];
  const pages = slidesOf(get, board, results, isEnlarged ? widget : undefined);
  const slide = pages.find(({ cells }) => cells.some(({ id }) => id === widget)) ?? pages[0];
  return slide ? [{ ...slide, key: 'presented', isPresented: true }] : [];
});
