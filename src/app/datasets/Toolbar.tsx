import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, formatNumber } from '../../model/format.ts';
import { Spinner } from '../../ui/Spinner.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { ExportMenu } from './ExportMenu.tsx';
import type { Grid } from './grid/use-grid.ts';
import styles from './Toolbar.module.css';

interface ToolbarProps {
  grid: Grid;
  onSearch: (search: string) => void;
  filter?: ReactNode;
  children?: ReactNode;
}

export function Toolbar({ grid, onSearch, filter, children }: ToolbarProps): ReactNode {
  const { sheet, dataset } = grid;
  const matching = `${formatNumber(sheet.matchCount)} of ${formatCount(dataset.row_count, 'row')}`;
  return (
    <div className={styles.toolbar}>
      <TextInput
        type="search"
        icon={Search}
        aria-label="Search rows"
        placeholder="Search"
        className={styles.search}
        value={grid.search ?? ''}
        onChange={({ target }) => onSearch(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && grid.focus()}
      />
      {filter}
      <span className={styles.count}>
        {sheet.status === 'stale' && <Spinner />}
        {sheet.status === 'current' && sheet.matchCount !== dataset.row_count && matching}
      </span>
      <div className={styles.actions}>
        {children}
        <ExportMenu
          datasetId={dataset.id}
          name={dataset.name}
          view={sheet.view}
          rowCount={dataset.row_count}
          matchingCount={sheet.matchCount}
        />
      </div>
    </div>
  );
}
