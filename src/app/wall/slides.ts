import { signal } from '@preact/signals-core';
import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { LiveBoard } from '../../client/boards/live-board.ts';
import { narrowedView, NO_VIEW } from '../../client/boards/narrowing.ts';
import { boardViewSchema, type Widget } from '../../model/board.ts';
import { DEFAULT_BOARD_SECONDS } from '../../model/screen.ts';
import { fileUrlAtom } from '../files/use-file-url.ts';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { wallPages, type Orientation } from './pages.ts';
import { settingAtom } from './screen-atoms.ts';

/** A screenful: a board, or one page of a tall one. */
export interface Slide {
  key: string;
  board: string;
  live: LiveBoard;
  name: string;
  page: number;
  pages: number;
  widgets: Widget[];
  /** Whether all its datasets are here. */
  isLoaded: boolean;
  seconds: number;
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

const screenView = signal(NO_VIEW);
const screenViewAtom = settingAtom((screen) => boardViewSchema.safeParse(screen?.view).data);
store.sub(screenViewAtom, () => (screenView.value = store.get(screenViewAtom) ?? NO_VIEW));

/** Reading its datasets and pictures keeps them here, so rotation goes on through an outage. */
const boardSlidesAtom: (id: string) => Atom<Slide[]> = atomFamily((id: string) => {
  const live = new LiveBoard(client, id, (byDefault) => narrowedView(byDefault, screenView.value));
  return atom((get) => {
    const board = get(atomOf(live.board));
    if (!board) return [];

    const widgets = get(atomOf(live.widgets));
    const isLoaded = get(atomOf(live.isLoaded));
    for (const { storage_key } of widgets) get(fileUrlAtom(storage_key));
    const entry = get(playlistAtom).find((it) => it.board === id);

    return wallPages(widgets, get(orientationAtom)).map((onPage, page, { length: pages }) => ({
      key: `${id}/${page}`,
      board: id,
      name: board.name,
      page,
      pages,
      widgets: onPage,
      live,
      isLoaded,
      seconds: entry?.seconds ?? DEFAULT_BOARD_SECONDS,
    }));
  });
});

export const playlistSlidesAtom = atom((get) =>
  get(playlistAtom).flatMap(({ board }) => get(boardSlidesAtom(board))),
);

export const featuredSlidesAtom = atom((get) => {
  const board = get(featuredBoardAtom);
  return board ? get(boardSlidesAtom(board)) : [];
});
