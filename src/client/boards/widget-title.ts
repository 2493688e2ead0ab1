import type { Widget } from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import { REMOVED_COLUMN } from '../../widgets/labels/columns.ts';
import { readWidget } from '../../widgets/read-widget.ts';

/** A widget with no title of its own is named after what it shows. */
export function widgetTitle(widget: Widget, columns?: readonly Column[] | null): string {
  if (widget.title.trim()) return widget.title;
  const read = readWidget(widget, columns ?? undefined).widget;
  if (!read) return 'Widget';
  return columns ? read.spec.title(read.config, columns) : read.spec.label;
}

/**
 * Whether a title is the one that the widget's settings give it. A removed column has lost its
 * name, so any will do in its place, and it may have been the time axis.
 */
export function isAutomaticTitle(title: string, description: string): boolean {
  const pattern = description
    .replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll(`by ${REMOVED_COLUMN}`, '(by .+|over time)')
    .replaceAll(REMOVED_COLUMN, '.+');
  return new RegExp(`^${pattern}$`).test(title);
}
