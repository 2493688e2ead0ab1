import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import { conditionsOf, type Filter } from '../../model/filter.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Popover } from '../../ui/Popover.tsx';
import { FilterBuilder } from '../../widgets/controls/FilterBuilder.tsx';
import type { Grid } from './grid/use-grid.ts';
import { valueLoader } from './value-loader.ts';

interface FilterButtonProps {
  grid: Grid;
  onChange: (filter: Filter | undefined) => void;
}

export function FilterButton({ grid, onChange }: FilterButtonProps): ReactNode {
  const { dataset, filter, sheet, context } = grid;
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
        columns={sheet.columns}
        timeZone={context.timeZone}
        loadValues={valueLoader(dataset.id)}
        onChange={onChange}
      />
    </Popover>
  );
}
