import { Download } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { EXPORT_FORMATS } from '../../formats/export.ts';
import { FORMATS } from '../../formats/list.ts';
import { formatCount } from '../../model/format.ts';
import { Button } from '../../ui/Button.tsx';
import { Menu, MenuItem, MenuLabel, MenuSeparator } from '../../ui/Menu.tsx';
import { exportRows } from './export-rows.ts';
import type { View } from './grid/use-sheet.ts';
import styles from './Toolbar.module.css';

interface ExportMenuProps {
  datasetId: string;
  name: string;
  view: View;
  rowCount: number;
  matchingCount: number;
}

export const ExportMenu = memo(function ExportMenu(props: ExportMenuProps): ReactNode {
  const { rowCount, matchingCount } = props;
  const dataset = { id: props.datasetId, name: props.name };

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
      {matchingCount !== rowCount && (
        <>
          <MenuLabel>{formatCount(matchingCount, 'matching row')}</MenuLabel>
          {itemsFor(props.view, 'This view')}
          <MenuSeparator />
        </>
      )}
      <MenuLabel>{formatCount(rowCount, 'row')}</MenuLabel>
      {itemsFor({ sort: props.view.sort }, 'All rows')}
    </Menu>
  );
});
