import { useAtomValue } from 'jotai';
import { type ReactNode } from 'react';
import { useLocation } from 'wouter';
import type { AlertRule } from '../../model/alert.ts';
import { isTemporal, type Column, type ColumnId } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import { readMetrics, type ListedMetric } from '../../model/metric.ts';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { asTitle } from '../../widgets/labels/columns.ts';
import { columnsUsedBy } from '../../widgets/read-widget.ts';
import { alertsAtom } from '../alerts/alert-atoms.ts';
import { client } from '../state/client.ts';
import { caughtUp, changeColumn } from './dataset-actions.ts';
import styles from './Dataset.module.css';
import { formulasBrokenBy } from './dependants.ts';
import { describeUse, useMetricUses, useWidgetsUsing } from './widgets-using.ts';

interface DeleteProps {
  dataset: Dataset;
  onClose: () => void;
}

export function DeleteDatasetDialog({ dataset, onClose }: DeleteProps): ReactNode {
  const [, navigate] = useLocation();

  async function confirm(signal: AbortSignal): Promise<void> {
    await client.request('delete_dataset', { dataset: dataset.id }, { signal });
    navigate('/');
  }

  return (
    <ConfirmDialog
      danger
      title={`Delete “${dataset.name}”?`}
      confirmLabel="Delete dataset"
      onConfirm={confirm}
      onClose={onClose}
    >
      <Stack>
        <p>
          This deletes its {formatCount(dataset.row_count, 'row')} and its history for everyone, and
          cannot be undone.
        </p>
        <Dependants dataset={dataset} />
        <AffectedAlerts dataset={dataset} title="These alerts go with it" uses={() => true} />
      </Stack>
    </ConfirmDialog>
  );
}

export function DeleteColumnDialog({
  dataset,
  column,
  onClose,
}: DeleteProps & { column: Column }): ReactNode {
  return (
    <ConfirmDialog
      danger
      title={`Delete “${column.name}”?`}
      confirmLabel="Delete column"
      onConfirm={(signal) => changeColumn(dataset.id, { id: column.id, removed: true }, signal)}
      onClose={onClose}
    >
      <Stack>
        <p>This deletes the column for everyone, and cannot be undone.</p>
        <Dependants dataset={dataset} columnId={column.id} />
        <AffectedAlerts
          dataset={dataset}
          uses={(config) =>
            columnsUsedBy(
              { kind: 'number', config },
              dataset.columns,
              readMetrics(dataset.metrics),
            ).includes(column.id) || config.groupBy === column.id
          }
        />
      </Stack>
    </ConfirmDialog>
  );
}

export function DeleteMetricDialog({
  dataset,
  metric,
  onClose,
}: DeleteProps & { metric: ListedMetric }): ReactNode {
  const { data: uses, error } = useMetricUses(dataset.id, metric.id);

  async function confirm(signal: AbortSignal): Promise<void> {
    await client.request('delete_metric', { dataset: dataset.id, metric: metric.id }, { signal });
    await caughtUp(dataset.id);
  }

  return (
    <ConfirmDialog
      danger
      title={`Delete “${metric.name}”?`}
      confirmLabel="Delete metric"
      onConfirm={confirm}
      onClose={onClose}
    >
      <Stack>
        <p>This deletes the metric for everyone, and cannot be undone. No rows change.</p>
        {!uses && <Checking error={error} />}
        {uses?.length === 0 && <p>No widget or metric uses it.</p>}
        <Affected title="These will stop working" items={uses ?? []} />
        <AffectedAlerts dataset={dataset} uses={({ measure }) => measure?.id === metric.id} />
        {metric.history && <p>It will no longer be recorded. What has been recorded stays.</p>}
      </Stack>
    </ConfirmDialog>
  );
}

function Checking({ error }: { error: Error | null }): ReactNode {
  if (!error) return <p>Checking what uses it…</p>;
  return (
    <Notice tone="warning" title="Could not check what uses it">
      {error.message}
    </Notice>
  );
}

/** Names what would stop working without a dataset, or without one of its columns. */
function Dependants({ dataset, columnId }: { dataset: Dataset; columnId?: ColumnId }): ReactNode {
  const { data: widgets, error } = useWidgetsUsing(dataset.id, columnId);
  if (!widgets) return <Checking error={error} />;

  const remaining = dataset.columns.filter(({ id }) => id !== columnId);
  const formulas = formulasBrokenBy(dataset.columns, remaining);
  if (widgets.length + formulas.length === 0) return <p>No widget or formula uses it.</p>;

  const broken = [
    ...formulas.map(({ name }) => `The computed column “${name}”`),
    ...widgets.filter((use) => use.isNeeded).map(describeUse),
  ];
  const dated = widgets.filter((use) => !use.isNeeded).map(describeUse);
  const nextDates = remaining.find(({ type }) => isTemporal(type));
  return (
    <>
      <Affected title="These will stop working" items={broken} />
      <Affected
        title={
          nextDates
            ? `These will take their sparklines and date ranges from “${nextDates.name}”`
            : 'These will have no dates for a sparkline or a date range'
        }
        items={dated}
      />
    </>
  );
}

interface AffectedAlertsProps {
  dataset: Dataset;
  title?: string;
  uses: (rule: AlertRule) => boolean;
}

function AffectedAlerts({
  dataset,
  title = 'These alerts will stop working',
  uses,
}: AffectedAlertsProps): ReactNode {
  const alerts = useAtomValue(alertsAtom).filter(
    (it) => it.dataset_id === dataset.id && uses(it.rule),
  );
  return <Affected title={title} items={alerts.map(({ name }) => name)} />;
}

function Affected({ title, items }: { title: string; items: string[] }): ReactNode {
  if (items.length === 0) return null;
  return (
    <Notice tone="warning" title={title}>
      <ul className={styles.dependants}>
        {items.map((item, index) => (
          <li key={index}>{asTitle(item)}</li>
        ))}
      </ul>
    </Notice>
  );
}
