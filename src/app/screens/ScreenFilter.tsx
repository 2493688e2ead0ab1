import { atom, useAtomValue } from 'jotai';
import { X } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import type { BoardView } from '../../model/board.ts';
import { withInferredTypes } from '../../model/formula/check.ts';
import type { PlaylistEntry } from '../../model/screen.ts';
import { FieldGroup } from '../../ui/Field.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Row } from '../../ui/Stack.tsx';
import { DateRangePicker } from '../../widgets/controls/DateRangePicker.tsx';
import { describeFilter } from '../../widgets/labels/describe-filter.ts';
import { FilterPopover } from '../boards/exploring/FilterPopover.tsx';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { boardStreamAtom, calendarAtom } from '../state/atoms.ts';

interface ScreenFilterProps {
  playlist: PlaylistEntry[];
  view: BoardView;
  onChange: (view: BoardView) => void;
}

/** The datasets that a playlist's widgets use; nothing until all its boards have loaded. */
function useDatasetsOf(playlist: PlaylistEntry[]): string[] | undefined {
  const datasetsOfAtom = useMemo(
    () =>
      atom((get) => {
        const boards = playlist.map(({ board }) => get(boardStreamAtom(board)));
        if (boards.some(({ status }) => status === 'loading')) return undefined;
        const widgets = boards.flatMap(({ entities }) => [...(entities?.widgets.values() ?? [])]);
        return [...new Set(widgets.flatMap(({ dataset_id }) => dataset_id ?? []))];
      }),
    [playlist],
  );
  return useAtomValue(datasetsOfAtom);
}

export function ScreenFilter({ playlist, view, onChange }: ScreenFilterProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const datasets = useAtomValue(datasetsAtom);
  const used = useDatasetsOf(playlist);

  return (
    <FieldGroup
      label="Filter for this screen"
      hint="It narrows each widget whose dataset has these columns, on top of its board’s own filters."
    >
      <Row wrap>
        <DateRangePicker
          size="sm"
          noneLabel="Each board’s own dates"
          timeZone={timeZone}
          value={view.range}
          onChange={(range) => onChange({ ...view, range })}
        />
        {used?.length !== 0 && (
          <FilterPopover
            datasetIds={[...new Set([...(used ?? []), ...view.filters.map((it) => it.dataset)])]}
            view={view}
            onChange={onChange}
          />
        )}
      </Row>
      {view.filters.map(({ dataset, filter }, index) => (
        <Row key={dataset} justify="space-between">
          <span>
            {describeFilter(
              filter,
              withInferredTypes(datasets.get(dataset)?.columns ?? []),
              timeZone,
            )}
            {!datasets.has(dataset) && (
              <span className="muted"> (no effect: its dataset was deleted)</span>
            )}
          </span>
          <IconButton
            size="sm"
            icon={X}
            label="Remove this filter"
            onClick={() => onChange({ ...view, filters: view.filters.toSpliced(index, 1) })}
          />
        </Row>
      ))}
    </FieldGroup>
  );
}
