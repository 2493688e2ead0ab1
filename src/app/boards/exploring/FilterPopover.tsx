import { useAtomValue } from 'jotai';
import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BoardFilter, BoardView } from '../../../model/board.ts';
import { conjuncts, type Filter } from '../../../model/filter.ts';
import { withInferredTypes } from '../../../model/formula/check.ts';
import { Button } from '../../../ui/Button.tsx';
import { FieldGroup } from '../../../ui/Field.tsx';
import { Popover } from '../../../ui/Popover.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { FilterBuilder } from '../../../widgets/controls/FilterBuilder.tsx';
import { datasetsAtom } from '../../datasets/dataset-atoms.ts';
import { valueLoader } from '../../datasets/value-loader.ts';
import { calendarAtom } from '../../state/atoms.ts';
import styles from './FilterBar.module.css';

interface FilterPopoverProps {
  datasetIds: string[];
  view: BoardView;
  onChange: (view: BoardView) => void;
}

export function FilterPopover({ datasetIds, view, onChange }: FilterPopoverProps): ReactNode {
  const datasets = useAtomValue(datasetsAtom);
  const { timeZone } = useAtomValue(calendarAtom);
  const builtFor = (dataset: string): BoardFilter[] =>
    view.filters.filter((it) => it.dataset === dataset && !it.widget);

  function filterOf(dataset: string): Filter | undefined {
    const filters = builtFor(dataset).map(({ filter }) => filter);
    return filters.length > 1 ? { all: filters.flatMap(conjuncts) } : filters[0];
  }

  function change(dataset: string, filter: Filter | undefined): void {
    const others = view.filters.filter((it) => !builtFor(dataset).includes(it));
    onChange({ ...view, filters: filter ? [{ dataset, filter }, ...others] : others });
  }

  const trigger = (
    <Button size="sm" icon={ListFilter} className={styles.opener}>
      Filter
    </Button>
  );
  return (
    <Popover label="Filter the board" width={500} trigger={trigger}>
      <Stack gap={4}>
        {datasetIds
          .flatMap((id) => datasets.get(id) ?? [])
          .map(({ id, name, columns }) => (
            <FieldGroup key={id} label={name}>
              <FilterBuilder
                value={filterOf(id)}
                columns={withInferredTypes(columns)}
                timeZone={timeZone}
                loadValues={valueLoader(id)}
                onChange={(filter) => change(id, filter)}
              />
            </FieldGroup>
          ))}
        {datasetIds.length > 1 && (
          <p className="muted">
            A condition also applies to the other datasets that have a column of the same name.
          </p>
        )}
      </Stack>
    </Popover>
  );
}
