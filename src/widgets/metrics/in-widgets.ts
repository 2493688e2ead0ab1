import type { Column } from '../../model/column.ts';
import { isAdditive } from '../../model/measure.ts';
import type { ListedMetric } from '../../model/metric.ts';
import type { Measure } from '../../model/query.ts';
import type { StoredWidget } from '../contract.ts';
import { measureDisplay } from '../questions/measure.ts';
import { readConfig } from '../read-config.ts';
import type { WidgetDraft } from '../specs.ts';
import { MetricResolver } from './resolve.ts';

/** Those that a widget shows, as it holds them. */
export function measuresIn(stored: Pick<StoredWidget, 'kind' | 'config'>): Measure[] {
  const { widget } = readConfig(stored);
  return widget?.spec.measures?.(widget.config) ?? [];
}

export function namesMetrics(stored: Pick<StoredWidget, 'kind' | 'config'>): boolean {
  return measuresIn(stored).some(({ op }) => op === 'metric');
}

/** A new widget begins with the dataset's first sound total, or else its first number. */
export function withFirstMetric(
  draft: WidgetDraft,
  columns: readonly Column[],
  metrics: readonly ListedMetric[] = [],
): WidgetDraft {
  const numbers = metrics.flatMap(({ id }) => {
    const resolver = new MetricResolver(metrics, columns);
    const measure = resolver.resolve({ op: 'metric', id });
    return !resolver.fault && measureDisplay(measure, columns).type === 'number' ? [measure] : [];
  });
  const measure = (numbers.find(isAdditive) ?? numbers[0])?.stored;
  if (!measure || measuresIn(draft).length === 0) return draft;
  const chosen = 'measures' in draft.config ? { measures: [measure] } : { measure };
  return { ...draft, title: '', config: { ...draft.config, ...chosen } };
}
