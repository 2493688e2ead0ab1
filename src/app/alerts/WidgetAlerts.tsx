import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { Alert } from '../../model/alert.ts';
import type { Widget } from '../../model/board.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { alertsAtom, worstOf } from './alert-atoms.ts';
import { useAlertLook } from './AlertBadge.tsx';
import { AlertList } from './AlertList.tsx';
import styles from './alerts.module.css';
import { alertsOfWidget } from './from-widget.ts';

/** The state of a widget's alerts beside its title: a quiet bell until there is news. */
export function WidgetAlerts({ widget, title }: { widget: Widget; title: string }): ReactNode {
  const alerts = alertsOfWidget(useAtomValue(alertsAtom), widget);
  const worst = worstOf(alerts);
  return worst && <Mark alerts={alerts} worst={worst} title={title} />;
}

function Mark({
  alerts,
  worst,
  title,
}: {
  alerts: Alert[];
  worst: Alert;
  title: string;
}): ReactNode {
  const { label, tone, icon: Icon } = useAlertLook(worst);
  const [isOpen, setOpen] = useState(false);
  const isQuiet = tone === 'neutral' && worst.status !== 'no-data';
  return (
    <>
      <button
        type="button"
        className={styles.mark}
        aria-label={`Alerts on ${title}: ${label}`}
        title={`${worst.name}: ${label}`}
        data-chrome
        onClick={() => setOpen(true)}
      >
        {isQuiet ? (
          <Icon aria-hidden />
        ) : (
          <Badge tone={tone} icon={Icon}>
            {label}
          </Badge>
        )}
      </button>
      <Dialog open={isOpen} title={`Alerts on ${title}`} onClose={() => setOpen(false)}>
        <AlertList alerts={alerts} />
      </Dialog>
    </>
  );
}
