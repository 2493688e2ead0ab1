import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { EXPORT_FORMATS } from '../../formats/export.ts';
import { FORMATS } from '../../formats/list.ts';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../../ui/Menu.tsx';
import { exportRows } from './export-rows.ts';
import type { Grid } from './grid/use-grid.ts';
import type { View } from './grid/use-sheet.ts';
import styles from './Toolbar.module.css';

export function ExportMenu({ grid: { dataset, sheet } }: { grid: Grid }): ReactNode {
  const isNarrowed = sheet.rowCount !== dataset.row_count;

  const itemsFor = (view: View, what: string): ReactNode =>
    EXPORT_FORMATS.map((format) => (
      <MenuItem key={format} onSelect={() => void exportRows(dataset, { format, view })}>
        {what} as {FORMATS[format].label}
      </MenuItem>
    ));

  return (
    <Menu
      trigger={
        <Button variant="ghost" icon={Download}>
          <span className={styles.label}>Export</span>
        </Button>
      }
    >
      {isNarrowed && (
        <>
          <MenuLabel>{formatCount(sheet.rowCount, 'matching row')}</MenuLabel>
          {itemsFor(sheet.view, 'This view')}
          <MenuSeparator />
        </>
      )}
      <MenuLabel>{formatCount(dataset.row_count, 'row')}</MenuLabel>
      {itemsFor({ sort: sheet.view.sort }, 'All rows')}
    </Menu>
  );
}
