import type { Widget } from '../../../model/board.ts';
import type { Column } from '../../../model/column.ts';
import { readWidget } from '../../../widgets/read-widget.ts';

/** A widget with no title of its own is named after what it shows. */
export function widgetTitle(widget: Widget, columns?: readonly Column[] | null): string {
  if (widget.title.trim()) return widget.title;
  const read = readWidget(widget, columns ?? undefined).widget;
  if (!read) return 'Widget';
  return columns ? read.spec.title(read.config, columns) : read.spec.label;
}
