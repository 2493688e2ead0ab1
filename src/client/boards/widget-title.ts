import { MAX_TITLE_LENGTH, type Widget } from '../../model/board.ts';
import type { Column } from '../../model/column.ts';
import type { ListedMetric } from '../../model/metric.ts';
import { formerColumnsOf, withLostColumns } from '../../widgets/former-columns.ts';
import { inWords, REMOVED_COLUMN } from '../../widgets/labels/columns.ts';
import { readWidget } from '../../widgets/read-widget.ts';
import { isWidgetKind, SPECS } from '../../widgets/specs.ts';

/** A widget with no title of its own is named after what it shows, by its columns' present names. */
export function widgetTitle(
  widget: Widget,
  columns?: readonly Column[] | null,
  metrics?: readonly ListedMetric[],
): string {
  const { title, config } = widget;
  if (title.trim()) {
    const { titleColumns } = formerColumnsOf(config);
    if (columns === undefined || titleColumns.length === 0) return title;
    const former = describeWidget(widget, [...titleColumns, ...(columns ?? [])], metrics) ?? '';
    const isAutomatic = comparable(title) === comparable(former);
    return (isAutomatic && describeWidget(widget, columns ?? [], metrics)) || title;
  }
  const described = columns && describeWidget(widget, columns, metrics);
  return described ?? (isWidgetKind(widget.kind) ? SPECS[widget.kind].label : 'Widget');
}

/** The title that a widget's settings give it. */
export function describeWidget(
  widget: Widget,
  columns: readonly Column[] = [],
  metrics?: readonly ListedMetric[],
): string | undefined {
  const read = readWidget(widget, columns, metrics).widget;
  return read?.spec
    .title(read.config, withLostColumns(columns, widget.config))
    .slice(0, MAX_TITLE_LENGTH);
}

/**
 * Whether a title is the one that the widget's settings give it. Where a removed column's
 * name is not known any will do in its place, and it may have been the time axis.
 */
export function isAutomaticTitle(title: string, description: string): boolean {
  const pattern = comparable(description)
    .replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replaceAll(`by ${comparable(REMOVED_COLUMN)}`, '(by .+|over time)')
    .replaceAll(comparable(REMOVED_COLUMN), '.+');
  return new RegExp(`^${pattern}$`).test(comparable(title));
}

/** Stored titles may spell a column as its file did, join two measures by a comma, and name a share "Share where…". */
function comparable(title: string): string {
  return inWords(title)
    .toLowerCase()
    .replaceAll(/share where ([^,]+?) is (?:yes|y|true)\b/g, '$1 %')
    .replaceAll(/share where [^,]+? is (?!not |no\b)([\p{L} -]+?)(?= by | over time|,|$)/gu, '$1 %')
    .replaceAll('share where', '% where')
    .replaceAll(' and ', ', ');
}
