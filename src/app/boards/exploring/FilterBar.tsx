import { useAtomValue } from 'jotai';
import { MousePointerClick, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { datasetsOf } from '../../../client/boards/narrowing.ts';
import {
  type Board,
  type BoardView,
  type Pinned,
  pinnedSchema,
  type Widget,
} from '../../../model/board.ts';
import { isTemporal } from '../../../model/column.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { Button } from '../../../ui/Button.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { showToast } from '../../../ui/toast.ts';
import { DateRangePicker } from '../../../widgets/controls/DateRangePicker.tsx';
import { describeFilter } from '../../../widgets/labels/describe-filter.ts';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { isPresentingAtom, leaderAtom } from '../../presenting/presentation.ts';
import { calendarAtom } from '../../state/atoms.ts';
import { useBoard } from '../board-context.ts';
import styles from './FilterBar.module.css';
import { FilterPopover } from './FilterPopover.tsx';
import { placeOfPin, separateFilters } from './pinned.ts';
import { PinChoice, PinnedFilter } from './PinnedFilters.tsx';
import type { Exploration } from './use-board-view.ts';

interface FilterBarProps {
  board: Board;
  widgets: ReadonlyMap<string, Widget>;
  exploration: Exploration;
}

export function FilterBar({ board, widgets, exploration }: FilterBarProps): ReactNode {
  const { view, setView, isPersonal, isUnreadable } = exploration;
  const { boardId, editor } = useBoard();
  const { timeZone } = useAtomValue(calendarAtom);
  const datasetIds = datasetsOf(widgets);
  const datasets = useAtomValue(datasetsAtom);
  const isPresenting = useAtomValue(isPresentingAtom);
  const isFollowing = useAtomValue(leaderAtom) !== undefined;
  if (datasetIds.length === 0) return null;
  const hasDates = datasetIds.some((id) =>
    datasets.get(id)?.columns.some(({ type }) => isTemporal(type)),
  );
  // One whose column is gone is dropped with the next change to them.
  const pins = pinnedSchema
    .parse(board.default_view.pinned)
    .filter((it) => datasets.get(it.dataset)?.columns.some(({ id }) => id === it.column));

  function saveAsDefault(): void {
    // Saved, a picked mark is a filter like any other, which narrows its own widget too.
    const filters = view.filters.map(({ dataset, filter }) => ({ dataset, filter }));
    editor?.patch(boardId, { default_view: { range: view.range, filters } });
    setView();
    showToast('Everyone now opens this board with these filters.');
  }

  return (
    <div role="group" aria-label="Board filters" className={styles.bar}>
      {(hasDates || view.range) && (
        <DateRangePicker
          size="sm"
          value={view.range}
          timeZone={timeZone}
          onChange={(range) => setView({ ...view, range })}
        />
      )}
      {pins.map((pin) => (
        <PinnedFilter
          key={`${pin.dataset} ${pin.column}`}
          pin={pin}
          view={view}
          onChange={setView}
        />
      ))}
      <FilterPopover datasetIds={datasetIds} view={view} onChange={setView} />
      {editor && (
        <PinChoice
          datasetIds={datasetIds}
          pins={pins}
          onChange={(pinned) => editor.patch(boardId, { default_view: { pinned } })}
        />
      )}
      <Chips view={view} pins={pins} onChange={setView} />
      {isPersonal && (
        <div className={styles.personal}>
          {!isPresenting && !isFollowing && <span className="muted">Only you see this view.</span>}
          <Button variant="ghost" size="sm" onClick={() => setView()}>
            Reset
          </Button>
          {editor && (
            <Button size="sm" onClick={saveAsDefault}>
              Save as default
            </Button>
          )}
        </div>
      )}
      {isUnreadable && (
        <Notice
          tone="warning"
          className={styles.notice}
          action={
            <Button size="sm" onClick={() => setView()}>
              Dismiss
            </Button>
          }
        >
          The filters in this link cannot be read, so the board shows its default.
        </Notice>
      )}
    </div>
  );
}

/** One for each condition that no dropdown shows. */
export function Chips({
  view,
  pins = [],
  onChange,
}: {
  view: BoardView;
  pins?: Pinned[];
  onChange: (view: BoardView) => void;
}): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const chips = separateFilters(view);

  return chips.map((chip, index) => {
    if (pins.some((pin) => placeOfPin(chips, pin) === index)) return null;
    const columns = datasets.get(chip.dataset)?.columns;
    const text = columns
      ? describeFilter(chip.filter, withInferredTypes(columns), timeZone)
      : 'Deleted dataset';
    return (
      <span key={index} className={styles.chip} title={text}>
        {chip.widget && <MousePointerClick aria-hidden />}
        <span className="truncate">{text}</span>
        <button
          type="button"
          aria-label={`Remove filter: ${text}`}
          onClick={() => onChange({ ...view, filters: chips.toSpliced(index, 1) })}
        >
          <X aria-hidden />
        </button>
      </span>
    );
  });
}
