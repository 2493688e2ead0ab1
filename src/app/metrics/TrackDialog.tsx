import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { useMemo, useState, type ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { readAlert } from '../../client/alerts/read-alert.ts';
import { RECORDING_UNITS, type RecordingUnit, type Tracker } from '../../model/schedule.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { FormDialog } from '../../ui/FormDialog.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row } from '../../ui/Stack.tsx';
import { showErrorToast, showToast } from '../../ui/toast.ts';
import { CATEGORY_TYPES, ColumnSelect } from '../../widgets/controls/ColumnSelect.tsx';
import { columnName } from '../../widgets/labels/columns.ts';
import { datasetsAtom } from '../datasets/dataset-atoms.ts';
import { listedColumnsAtom, listedMetricsAtom } from '../datasets/listed.ts';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { atomOf } from '../state/atoms.ts';
import { client } from '../state/client.ts';

const POLL_MS = 3000;

interface TrackDialogProps {
  datasetId: string;
  metricId: string;
  onClose: () => void;
}

export function TrackDialog({ datasetId, metricId, onClose }: TrackDialogProps): ReactNode {
  const columns = useAtomValue(listedColumnsAtom(datasetId)) ?? [];
  const metric = useAtomValue(listedMetricsAtom(datasetId)).find(({ id }) => id === metricId);
  const datasets = useAtomValue(datasetsAtom);
  const [every, setEvery] = useState<RecordingUnit>('day');
  const [groupBy, setGroupBy] = useState<string>();
  const [, navigate] = useLocation();
  const { data: trackers = [], refetch } = useQuery({
    queryKey: ['trackers', metricId],
    queryFn: () => client.select('trackers', { dataset_id: datasetId, metric_id: metricId }),
    refetchInterval: POLL_MS,
  });

  async function track(signal: AbortSignal): Promise<void> {
    const args = { dataset: datasetId, metric: metricId, every, group_by: groupBy };
    const { dataset } = await client.request('track_metric', args, { signal });
    showToast(`Recording it each ${every}`, {
      action: { label: 'Open its history', onClick: () => navigate(`/datasets/${dataset}`) },
    });
  }

  function stop({ id }: Tracker): void {
    client
      .request('stop_tracking', { dataset: datasetId, tracker: id })
      .then(() => refetch(), showErrorToast);
  }

  return (
    <FormDialog
      title={metric ? `Track “${metric.name}” over time` : 'Track over time'}
      description="It is recorded now and at the end of each period, into a dataset of its own. A number that shows the metric takes its sparkline and comparison from there."
      submitLabel="Start tracking"
      onSubmit={track}
      onClose={onClose}
    >
      <RunnerNeeded feature="Recordings" />
      <PresentValue datasetId={datasetId} metricId={metricId} />
      {trackers.length > 0 && (
        <ItemList label="Being recorded">
          {trackers.map((it) => (
            <Item
              key={it.id}
              title={`Each ${it.every}, ${it.group_column ? `by ${columnName(columns, it.group_column)}` : 'in total'}`}
              actions={
                <Button size="sm" onClick={() => stop(it)}>
                  Stop recording
                </Button>
              }
            >
              <p className="muted">
                Into{' '}
                <Link href={`/datasets/${it.history_id}`} onClick={onClose}>
                  {datasets.get(it.history_id)?.name}
                </Link>
                {it.recorded_at && (
                  <>
                    , last <RelativeTime time={it.recorded_at} />
                  </>
                )}
              </p>
              {it.problem && <Notice tone="warning">The last period is a gap. {it.problem}</Notice>}
            </Item>
          ))}
        </ItemList>
      )}
      <Row even align="start">
        <Field label="Record">
          <Select
            value={every}
            options={RECORDING_UNITS.map((value) => ({ value, label: `Each ${value}` }))}
            onChange={setEvery}
          />
        </Field>
        <Field label="By">
          <ColumnSelect
            columns={columns}
            types={CATEGORY_TYPES}
            value={groupBy}
            onChange={setGroupBy}
            none={{ label: 'In total', onChoose: () => setGroupBy(undefined) }}
          />
        </Field>
      </Row>
    </FormDialog>
  );
}

/** A widget may show the metric under filters or dates, which are not recorded. */
function PresentValue({ datasetId, metricId }: Omit<TrackDialogProps, 'onClose'>): ReactNode {
  const live = useMemo(
    () =>
      readAlert(
        client,
        datasetId,
        { when: 'limit', measure: { op: 'metric', id: metricId } },
        () => [],
      ),
    [datasetId, metricId],
  );
  const text = useAtomValue(atomOf(live))?.findings.get('')?.text;
  return text && <Notice>{text} That is what is recorded, under no board’s filters.</Notice>;
}
