import { useAtomValue } from 'jotai';
import { Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Doubt, Remedy } from '../../../client/boards/doubt.ts';
import type { Drawing } from '../../../client/boards/widget-state.ts';
import { Button } from '../../../ui/Button.tsx';
import { Popover } from '../../../ui/Popover.tsx';
import { Stack } from '../../../ui/Stack.tsx';
import { canEditAtom } from '../../accounts/workspace-atoms.ts';
import { addressOf } from '../../datasets/panel.ts';
import { useLateness } from '../../feeds/use-lateness.ts';
import { liveDatasetAtom } from '../../state/live-datasets.ts';
import { DoubtBadge, LateBadge } from './WidgetFrame.tsx';
import styles from './WidgetFrame.module.css';

/** What stands below a member's widget. */
export function Warnings({ doubt, datasets }: Pick<Drawing, 'doubt' | 'datasets'>): ReactNode {
  return (
    <>
      {doubt?.note && <DoubtDetails doubt={doubt} />}
      {datasets.map((id) => (
        <Lateness key={id} datasetId={id} />
      ))}
    </>
  );
}

function Lateness({ datasetId }: { datasetId: string }): ReactNode {
  const { dataset } = useAtomValue(liveDatasetAtom(datasetId));
  const late = useLateness(dataset);
  return dataset && late && <LateBadge dataset={dataset.name} {...late} />;
}

/** A doubt's note, or a quiet mark if it has none, which opens to its cause and its remedy. */
export function DoubtDetails({ doubt: { note, detail, remedy } }: { doubt: Doubt }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const trigger = (
    <button
      type="button"
      className={styles.doubt}
      aria-label={note ? undefined : detail}
      title={detail}
    >
      {note ? <DoubtBadge>{note}</DoubtBadge> : <Info aria-hidden />}
    </button>
  );
  return (
    <Popover label={note ?? 'About the target'} width={300} trigger={trigger}>
      <Stack align="flex-start">
        <p>{detail}</p>
        {remedy && canEdit && <RemedyButton remedy={remedy} />}
      </Stack>
    </Popover>
  );
}

export function RemedyButton({ remedy }: { remedy: Remedy }): ReactNode {
  const label = remedy.metric
    ? 'Edit the metric'
    : remedy.lookup
      ? 'Edit the lookup'
      : 'Open the dataset';
  return (
    <Button size="sm" asChild>
      <Link href={addressOf(remedy)}>{label}</Link>
    </Button>
  );
}
