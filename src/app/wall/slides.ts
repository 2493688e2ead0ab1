import { atom, type Atom } from 'jotai';
import { atomFamily } from 'jotai-family';
import { boardViewSchema, type BoardView, type Widget } from '../../model/board.ts';
import { DEFAULT_BOARD_SECONDS } from '../../model/screen.ts';
import { boardStreamAtom } from '../boards/board-stream.ts';
import { defaultViewOf, NO_VIEW } from '../boards/exploring/board-scope.ts';
import { columnsAtom } from '../boards/host/dataset-columns.ts';
import { fileUrlAtom } from '../files/use-file-url.ts';
import { wallPages, type Orientation } from './pages.ts';
import { settingAtom } from './screen-atoms.ts';

/** A screenful: a board, or one page of a tall one. */
export interface Slide {
  key: string;
  board: string;
  name: string;
  page: number;
  pages: number;
  widgets: Widget[];
  view: BoardView;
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
const screenViewAtom = settingAtom(
  (screen) => boardViewSchema.safeParse(screen?.view).data ?? NO_VIEW,
);

/** Reading its datasets and pictures keeps them here, so rotation goes on through an outage. */
const boardSlidesAtom: (id: string) => Atom<Slide[]> = atomFamily((id: string) =>
  atom((get) => {
    const { entities } = get(boardStreamAtom(id));
    const board = entities?.boards.get(id);
    if (!entities || !board) return [];

    const [usual, own] = [defaultViewOf(board), get(screenViewAtom)];
    const view = { range: own.range ?? usual.range, filters: [...usual.filters, ...own.filters] };
    const widgets = [...entities.widgets.values()];
    const datasets = [
      ...widgets.map(({ dataset_id }) => dataset_id),
      ...view.filters.map(({ dataset }) => dataset),
    ];
    const isLoaded = !datasets.map((dataset) => get(columnsAtom(dataset))).includes(undefined);
    for (const { storage_key } of widgets) get(fileUrlAtom(storage_key));
    const entry = get(playlistAtom).find((it) => it.board === id);

    return wallPages(widgets, get(orientationAtom)).map((onPage, page, { length: pages }) => ({
      key: `${id}/${page}`,
      board: id,
      name: board.name,
      page,
      pages,
      widgets: onPage,
      view,
      isLoaded,
      seconds: entry?.seconds ?? DEFAULT_BOARD_SECONDS,
    }));
  }),
);

export const playlistSlidesAtom = atom((get) =>
  get(playlistAtom).flatMap(({ board }) => get(boardSlidesAtom(board))),
);

export const featuredSlidesAtom = atom((get) => {
  const board = get(featuredBoardAtom);
  return board ? get(boardSlidesAtom(board)) : [];
});
