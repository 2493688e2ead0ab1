import { ListFilter } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { Column } from '../../model/column.ts';
import { conditionsOf, type Filter } from '../../model/filter.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { FilterBuilder } from '../../widgets/controls/FilterBuilder.tsx';
import { valueLoader } from './value-loader.ts';

interface FilterButtonProps {
  datasetId: string;
  columns: Column[];
  timeZone: string;
  filter: Filter | undefined;
  onChange: (filter: Filter | undefined) => void;
}

export const FilterButton = memo(function FilterButton(props: FilterButtonProps): ReactNode {
  const { datasetId, columns, timeZone, filter, onChange } = props;
  return (
    <Popover
      label="Filter rows"
      width={380}
      trigger={
        <Button variant="ghost" icon={ListFilter}>
          Filter
          {filter && <Badge tone="accent">{conditionsOf(filter).length}</Badge>}
        </Button>
      }
    >
      <FilterBuilder
        value={filter}
        columns={columns}
        timeZone={timeZone}
        loadValues={valueLoader(datasetId)}
        onChange={onChange}
      />
    </Popover>
  );
});
