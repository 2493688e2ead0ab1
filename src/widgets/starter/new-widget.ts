import type { Column } from '../../model/column.ts';
import type { Row } from '../../model/row.ts';
import { draftWidget, SPECS, type WidgetDraft, type WidgetKind } from '../specs.ts';
import { columnRoles } from './column-roles.ts';

/** A widget of this kind with the choices that suit a dataset. A sample of rows improves them. */
export function newWidget(
  kind: WidgetKind,
  columns: readonly Column[] = [],
  sample: readonly Row[] = [],
): WidgetDraft {
  return draftWidget(kind, SPECS[kind].defaults(columnRoles(columns, sample)), columns);
}
