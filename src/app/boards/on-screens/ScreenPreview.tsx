import { useAtomValue } from 'jotai';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { boardResults, type BoardResults } from '../../../client/publishing/board-results.ts';
import type { Screen } from '../../../model/screen.ts';
import { Dialog } from '../../../ui/Dialog.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Select } from '../../../ui/Select.tsx';
import { sized } from '../../../ui/sized.ts';
import { Spinner } from '../../../ui/Spinner.tsx';
import { Row, Stack } from '../../../ui/Stack.tsx';
import { Measured } from '../../../widgets/parts/Measured.tsx';
import { showsBoard, useScreens } from '../../screens/use-screens.ts';
import { atomOf } from '../../state/atoms.ts';
import { client } from '../../state/client.ts';
import header from '../../wall/Header.module.css';
import { orientationOf, wallPages } from '../../wall/pages.ts';
import show from '../../wall/Show.module.css';
import { SlideView } from '../../wall/SlideView.tsx';
import { Subject } from '../../wall/Subject.tsx';
import styles from './on-screens.module.css';

type Previewed = Pick<Screen, 'id' | 'name' | 'width' | 'height' | 'theme' | 'view'>;

const NO_FILTERS = {};
const ANY_SCREENS: Previewed[] = [
  { id: 'landscape', name: 'Any TV', width: 1920, height: 1080, theme: 'dark', view: NO_FILTERS },
  {
    id: 'portrait',
    name: 'Any upright TV',
    width: 1080,
    height: 1920,
    theme: 'dark',
    view: NO_FILTERS,
  },
];
/** Every size of screen shows the same picture, so it is drawn with this shorter side and then shrunk. */
const SHORT_SIDE = 1080;

const measureStage = sized();

function useResults(boardId: string, view: unknown): BoardResults | undefined {
  const signal = useMemo(
    () => boardResults(client, boardId, { kind: 'screen', view }),
    [boardId, view],
  );
  return useAtomValue(atomOf(signal));
}

/** A board as one of the workspace's screens shows it: with its shape, its theme and its filters. */
export function ScreenPreview({
  boardId,
  onClose,
}: {
  boardId: string;
  onClose: () => void;
}): ReactNode {
  const paired = useScreens();
  const screens = [...paired, ...ANY_SCREENS];
  const [chosen, choose] = useState<string>();
  const [wanted, turnTo] = useState(0);
  const screen =
    screens.find(({ id }) => id === chosen) ??
    paired.find((it) => showsBoard(it, boardId)) ??
    screens[0]!;
  const results = useResults(boardId, screen.view);

  const placed = Object.values(results?.widgets ?? {}).map((widget) => ({ ...widget, widget }));
  const pages = wallPages(placed, orientationOf(screen));
  const page = Math.min(wanted, pages.length - 1);
  const slide = results && {
    key: `${screen.id}/${page}`,
    head: results.head,
    page,
    pages: pages.length,
    cells: pages[page]!,
  };
  const ratio = (screen.width ?? 16) / (screen.height ?? 9);
  const [width, height] = [SHORT_SIDE * Math.max(ratio, 1), SHORT_SIDE / Math.min(ratio, 1)];
  // As in the wall's own style sheet.
  const fontSize = Math.min(0.021 * SHORT_SIDE, 0.012 * Math.max(width, height));

  return (
    <Dialog size="wide" title="Preview on a screen" onClose={onClose}>
      <Stack>
        <Row>
          <Select
            aria-label="Screen"
            value={screen.id}
            options={screens.map(({ id, name }) => ({ value: id, label: name }))}
            onChange={choose}
          />
          <IconButton
            icon={ChevronLeft}
            label="Previous page"
            disabled={page === 0}
            onClick={() => turnTo(page - 1)}
          />
          <IconButton
            icon={ChevronRight}
            label="Next page"
            disabled={page === pages.length - 1}
            onClick={() => turnTo(page + 1)}
          />
        </Row>
        <div className={styles.room}>
          <Measured>
            {(room) => (
              <div
                className={styles.screen}
                data-theme={screen.theme === 'system' ? undefined : screen.theme}
                style={{
                  width,
                  height,
                  fontSize,
                  scale: Math.min(room.width / width, room.height / height),
                }}
              >
                <div className={show.show}>
                  <div className={header.header}>
                    <Subject slide={slide} />
                  </div>
                  <div ref={measureStage} className={`sized ${show.stage}`}>
                    {slide ? (
                      <SlideView key={slide.key} slide={slide} />
                    ) : (
                      <Spinner label="Working out the numbers" />
                    )}
                  </div>
                </div>
              </div>
            )}
          </Measured>
        </div>
      </Stack>
    </Dialog>
  );
}
