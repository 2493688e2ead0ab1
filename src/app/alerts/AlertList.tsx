import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { BellOff, BellRing, Ellipsis, Pencil, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Alert, AlertEventType, Silence } from '../../model/alert.ts';
import { formatCell } from '../../model/format.ts';
import { DAY, HOUR } from '../../model/zone.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { Folded } from '../../ui/Folded.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Menu, MenuItem, MenuSeparator } from '../../ui/Menu.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { Spinner } from '../../ui/Spinner.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { Recipients } from '../messages/Recipients.tsx';
import { calendarAtom } from '../state/atoms.ts';
import { client } from '../state/client.ts';
import { serverNow } from '../state/server-clock.ts';
import { AlertBadge, useIsSnoozed } from './AlertBadge.tsx';
import { AlertDialog } from './AlertDialog.tsx';
import styles from './alerts.module.css';
import { describeCondition, describeScope } from './describe.ts';
import { useSubject } from './use-subject.ts';

const PAGE = 50;
const HISTORY_POLL_MS = 3000;
const SNOOZES = { 'an hour': HOUR, 'a day': DAY, 'a week': 7 * DAY };
const EVENT_LABELS: Record<AlertEventType, string> = {
  'alert.fired': 'Fired',
  'alert.recovered': 'Recovered',
  'alert.no_data': 'No data',
  'alert.broken': 'Could not be checked',
  'alert.mended': 'Worked again',
};
const SILENCES: Record<Silence, string> = {
  quiet: 'in quiet hours',
  snoozed: 'while snoozed',
  restored: 'by a restore, so nobody was told',
};

export function AlertList({
  alerts,
  namesDatasets,
}: {
  alerts: Alert[];
  namesDatasets?: boolean;
}): ReactNode {
  const [count, setCount] = useState(PAGE);
  return (
    <Stack>
      <ItemList label="Alerts">
        {alerts.slice(0, count).map((alert) => (
          <AlertItem key={alert.id} alert={alert} namesDataset={namesDatasets} />
        ))}
      </ItemList>
      {alerts.length > count && <Button onClick={() => setCount(count + PAGE)}>Show more</Button>}
    </Stack>
  );
}

function AlertItem({ alert, namesDataset }: { alert: Alert; namesDataset?: boolean }): ReactNode {
  const { name, rule, status, summary, dataset_id: dataset } = alert;
  const { timeZone } = useAtomValue(calendarAtom);
  const canEdit = useAtomValue(canEditAtom);
  const subject = useSubject(dataset);
  const isSnoozed = useIsSnoozed(alert);
  const [dialog, open] = useState<'edit' | 'delete'>();
  const close = (): void => open(undefined);
  const condition = describeCondition(rule, subject);
  const facts = [
    ...(namesDataset ? [subject.name] : []),
    ...(condition === name ? [] : [condition]),
    ...describeScope(rule, timeZone),
  ];

  function snooze(ms: number | undefined): void {
    const snoozed_until = ms ? new Date(serverNow() + ms).toISOString() : null;
    client
      .request('save_alert', { dataset, alert: { id: alert.id, snoozed_until } })
      .catch(showErrorToast);
  }

  const menu = canEdit && (
    <Menu trigger={<IconButton icon={Ellipsis} size="sm" label={`Options for ${name}`} />}>
      <MenuItem icon={Pencil} onSelect={() => open('edit')}>
        Edit…
      </MenuItem>
      {isSnoozed && (
        <MenuItem icon={BellRing} onSelect={() => snooze(undefined)}>
          End the snooze
        </MenuItem>
      )}
      {Object.entries(SNOOZES).map(([length, ms]) => (
        <MenuItem key={length} icon={BellOff} onSelect={() => snooze(ms)}>
          Snooze for {length}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem danger icon={Trash2} onSelect={() => open('delete')}>
        Delete…
      </MenuItem>
    </Menu>
  );
  return (
    <Item title={name} badge={<AlertBadge alert={alert} />} actions={menu}>
      {facts.length > 0 && <p className="muted">{facts.join(' · ')}</p>}
      {status === 'broken' && <Notice tone="warning">{summary}</Notice>}
      {status !== 'broken' && status !== 'ok' && status !== 'new' && (
        <p>
          {summary && `${summary} · `}Began <RelativeTime time={alert.status_since} />
        </p>
      )}
      {isSnoozed && (
        <p>Snoozed until {formatCell(alert.snoozed_until, { type: 'datetime' }, timeZone)}</p>
      )}
      <Recipients ids={alert.destinations} />
      <Folded title="History">
        <History alert={alert} timeZone={timeZone} />
      </Folded>
      {dialog === 'edit' && <AlertDialog datasetId={dataset} start={{ alert }} onClose={close} />}
      {dialog === 'delete' && (
        <ConfirmDialog
          danger
          title={`Delete “${name}”?`}
          confirmLabel="Delete alert"
          onConfirm={(signal) =>
            client.request('delete_alert', { dataset, alert: alert.id }, { signal })
          }
          onClose={close}
        >
          This deletes the alert and its history for everyone.
        </ConfirmDialog>
      )}
    </Item>
  );
}

function History({ alert, timeZone }: { alert: Alert; timeZone: string }): ReactNode {
  const { data: events, error } = useQuery({
    queryKey: ['alert events', alert.id],
    queryFn: async () => (await client.select('alert_events', { alert_id: alert.id })).reverse(),
    refetchInterval: HISTORY_POLL_MS,
  });
  if (!events)
    return error ? (
      <Notice tone="error">{error.message}</Notice>
    ) : (
      <Spinner label="Loading the history" />
    );
  if (events.length === 0) return <p className="muted">Nothing has happened yet.</p>;
  return (
    <ol className={styles.history}>
      {events.map(({ id, type, lines, silence, happened_at }) => (
        <li key={id}>
          <b>{EVENT_LABELS[type]}</b> {silence && SILENCES[silence]}
          <span className="muted">
            {' '}
            · {formatCell(happened_at, { type: 'datetime' }, timeZone)}
          </span>
          {lines.map((line, index) => (
            <p key={index}>{line}</p>
          ))}
        </li>
      ))}
    </ol>
  );
}
