import { useAtomValue } from 'jotai';
import { Bell, ChartSpline, Pencil, Plus, Sigma, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'wouter';
import { metricQuestion } from '../../client/boards/question.ts';
import type { Column } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatNumber } from '../../model/format.ts';
import { readMetrics, type ListedMetric } from '../../model/metric.ts';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { columnName } from '../../widgets/labels/columns.ts';
import { valueFormatter } from '../../widgets/labels/format-value.ts';
import { measureDisplay } from '../../widgets/questions/measure.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { AlertDialog } from '../alerts/AlertDialog.tsx';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { DeleteMetricDialog } from '../datasets/DeleteDialogs.tsx';
import { calendarAtom } from '../state/atoms.ts';
import { columnsAtom } from '../state/live-datasets.ts';
import { useLiveQueries } from '../state/use-live-queries.ts';
import { describeMetric } from './describe.ts';
import { MetricDialog } from './MetricDialog.tsx';
import styles from './Metrics.module.css';
import { TrackDialog } from './TrackDialog.tsx';

interface MetricsPanelProps {
  dataset: Dataset;
  /** The id of one to edit at once. */
  metric?: string;
  onClose: () => void;
}

/** A dataset's metrics, each with its present value. */
export function MetricsPanel({ dataset, metric, onClose }: MetricsPanelProps): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const columns = useAtomValue(columnsAtom(dataset.id));
  const metrics = readMetrics(dataset.metrics);
  const [edited, setEdited] = useState<Partial<ListedMetric> | undefined>(
    canEdit ? metrics.find(({ id }) => id === metric) : undefined,
  );
  const [deleted, setDeleted] = useState<ListedMetric>();
  const [watched, setWatched] = useState<ListedMetric>();
  const [tracked, setTracked] = useState<string>();
  const add = canEdit && (
    <Button icon={Plus} onClick={() => setEdited({})}>
      New metric
    </Button>
  );

  return (
    <SidePanel title="Metrics" onClose={onClose} footer={metrics.length > 0 && add}>
      {metrics.length === 0 && (
        <EmptyState icon={Sigma} title="No metrics yet" action={add}>
          Name a measure once, with its filter, dates and target, and pick it in any widget.
        </EmptyState>
      )}
      <ul className={styles.list}>
        {columns &&
          metrics.map((it) => (
            <li key={it.id} aria-label={it.name}>
              <Stack gap={1}>
                <Row gap={1}>
                  <h3 className={styles.name}>{it.name}</h3>
                  {canEdit && (
                    <>
                      <IconButton
                        icon={Bell}
                        size="sm"
                        label={`Alert me about ${it.name}`}
                        onClick={() => setWatched(it)}
                      />
                      <IconButton
                        icon={ChartSpline}
                        size="sm"
                        label={`Track ${it.name} over time`}
                        onClick={() => setTracked(it.id)}
                      />
                      <IconButton
                        icon={Pencil}
                        size="sm"
                        label={`Edit ${it.name}`}
                        onClick={() => setEdited(it)}
                      />
                      <IconButton
                        icon={Trash2}
                        size="sm"
                        label={`Delete ${it.name}`}
                        onClick={() => setDeleted(it)}
                      />
                    </>
                  )}
                </Row>
                <Summary datasetId={dataset.id} metric={it} metrics={metrics} columns={columns} />
              </Stack>
            </li>
          ))}
      </ul>
      {edited && (
        <MetricDialog datasetId={dataset.id} draft={edited} onClose={() => setEdited(undefined)} />
      )}
      {watched && (
        <AlertDialog
          datasetId={dataset.id}
          start={{
            rule: {
              when: watched.target ? 'behind' : 'limit',
              measure: { op: 'metric', id: watched.id },
            },
          }}
          onClose={() => setWatched(undefined)}
        />
      )}
      {tracked && (
        <TrackDialog
          datasetId={dataset.id}
          metricId={tracked}
          onClose={() => setTracked(undefined)}
        />
      )}
      {deleted && (
        <DeleteMetricDialog
          dataset={dataset}
          metric={deleted}
          onClose={() => setDeleted(undefined)}
        />
      )}
    </SidePanel>
  );
}

interface SummaryProps {
  datasetId: string;
  metric: ListedMetric;
  metrics: ListedMetric[];
  columns: Column[];
}

function Summary({ datasetId, metric, metrics, columns }: SummaryProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const { target } = metric;
  const sheet = useAtomValue(datasetsAtom).get(target && 'dataset' in target ? target.dataset : '');
  const { question, problem } = metricQuestion(datasetId, metric.id, columns, metrics);
  const result = useLiveQueries(datasetId, problem ? {} : question.queries)?.results.main;
  const fault = problem ?? (result?.kind === 'problem' ? result : undefined);

  const display = measureDisplay(question.spec.measures!(question.config)[0]!, columns);
  const [value] = result?.kind === 'summary' ? result.totals : [];
  const source =
    target &&
    ('value' in target
      ? formatNumber(target.value, display.format)
      : sheet
        ? `${columnName(sheet.columns, target.column)} in “${sheet.name}”`
        : 'from a deleted dataset');
  return (
    <>
      {fault ? (
        <Notice tone="warning">{fault.message}</Notice>
      ) : (
        <p className={styles.value}>{valueFormatter(display, [value], timeZone)(value)}</p>
      )}
      <p className="muted">{describeMetric(metric, metrics, columns, timeZone)}</p>
      {target && (
        <p className="muted">
          Target: {source}, each {target.per}
        </p>
      )}
      {metric.history && (
        <p className="muted">
          <Link href={`/datasets/${metric.history.dataset}`}>
            Recorded each {metric.history.every}
          </Link>
        </p>
      )}
    </>
  );
}
