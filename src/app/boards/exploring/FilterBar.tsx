import { useAtomValue } from 'jotai';
import { MousePointerClick, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { conjuncts, datasetsOf } from '../../../client/boards/narrowing.ts';
import type { BoardView, Widget } from '../../../model/board.ts';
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
import type { Exploration } from './use-board-view.ts';

interface FilterBarProps {
  widgets: ReadonlyMap<string, Widget>;
  exploration: Exploration;
}

export function FilterBar({ widgets, exploration }: FilterBarProps): ReactNode {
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
      <FilterPopover datasetIds={datasetIds} view={view} onChange={setView} />
      <Chips view={view} onChange={setView} />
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

/** One for each condition that can be taken away by itself. A picked mark is one. */
export function Chips({
  view,
  onChange,
}: {
  view: BoardView;
  onChange: (view: BoardView) => void;
}): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const chips = view.filters.flatMap((it) =>
    it.widget ? [it] : conjuncts(it.filter).map((filter) => ({ ...it, filter })),
  );

  return chips.map((chip, index) => {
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
