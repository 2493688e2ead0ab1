import type { Column, ColumnId } from '../model/column.ts';
import type { ListedMetric } from '../model/metric.ts';
import type { StoredWidget, WidgetConfig } from './contract.ts';
import { describeLoss, formerColumnsOf } from './former-columns.ts';
import type { MetricFault } from './metrics/resolve.ts';
import { withMetrics, type ResolvedWidget } from './metrics/with-metrics.ts';
import { dateColumnOf } from './questions/row-selection.ts';
import { clearing, readConfig, type CheckedWidget, type WidgetProblem } from './read-config.ts';

type Settings = Pick<StoredWidget, 'kind' | 'config'>;

/** Never throws. `columns` is undefined when the widget has no dataset, or that is gone. */
export function readWidget(
  stored: Settings & Partial<Pick<StoredWidget, 'file_id'>>,
  columns: readonly Column[] | undefined,
  metrics: readonly ListedMetric[] = [],
): CheckedWidget<ResolvedWidget> {
  const read = readConfig(stored);
  if (!read.widget) return { problem: read.problem! };
  const isDirected = (stored.config as WidgetConfig | null)?.direction != null;
  const { widget, fault } = withMetrics(read.widget, metrics, columns ?? [], isDirected);
  const problem = read.problem ?? findProblem(widget, stored, columns, fault);
  return problem ? { widget, problem } : { widget };
}

/** For naming the widgets that deleting a column would break. */
export function columnsUsedBy(
  stored: Settings,
  columns: readonly Column[],
  metrics?: readonly ListedMetric[],
): ColumnId[] {
  const { widget } = readWidget(stored, columns, metrics);
  return widget?.spec.usedColumns(widget.config) ?? [];
}

/** The column that date ranges apply to in a widget, whether chosen or automatic. */
export function dateColumnUsedBy(
  stored: Settings,
  columns: readonly Column[],
  metrics?: readonly ListedMetric[],
): ColumnId | undefined {
  const { widget } = readWidget(stored, columns, metrics);
  return widget?.spec.needs === 'dataset' ? dateColumnOf(widget.config, columns) : undefined;
}

function findProblem(
  widget: ResolvedWidget,
  stored: Settings & Partial<Pick<StoredWidget, 'file_id'>>,
  columns: readonly Column[] | undefined,
  fault: MetricFault | undefined,
): WidgetProblem | undefined {
  const { spec, config } = widget;
  if (spec.needs === 'image' && !stored.file_id)
    return { cause: 'no-image', message: 'Choose an image from the file library.' };
  if (spec.needs !== 'dataset') return undefined;
  if (!columns)
    return {
      cause: 'no-dataset',
      message: 'This widget has no dataset. It may have been deleted.',
    };
  if (fault) return { cause: 'bad-metric', ...fault };

  const isGone = (id: ColumnId): boolean => !columns.some((column) => column.id === id);
  const missing = spec.usedColumns(config).find(isGone);
  if (missing) {
    const lost = formerColumnsOf(stored.config).lostColumns.find(({ id }) => id === missing);
    return { cause: 'missing-column', message: describeLoss(missing, lost), lost };
  }
  if (config.range && !dateColumnOf(config, columns)) {
    const message = 'This widget has a date range, but its dataset has no dates.';
    return { cause: 'no-dates', message, repair: clearing(['range']) };
  }
  const unfinished = spec.unfinished?.(config);
  return unfinished ? { cause: 'unfinished', message: unfinished } : undefined;
}
