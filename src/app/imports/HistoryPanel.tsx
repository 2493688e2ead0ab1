import { useAtomValue } from 'jotai';
import { Download, History, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import type { Import } from '../../model/import.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Row } from '../../ui/Stack.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { downloadFile } from '../files/file-actions.ts';
import { filesAtom } from '../files/library-atoms.ts';
import { describeReach } from '../parts/reach.ts';
import { calendarAtom } from '../state/atoms.ts';
import styles from './HistoryPanel.module.css';
import { importsAtom, titleOf } from './import-atoms.ts';
import { askToRestore } from './restore/restore.ts';
import { describeCounts } from './run.ts';

const VERBS: Record<Import['mode'], string> = {
  append: 'Appended',
  merge: 'Merged',
  mirror: 'Mirrored',
  replace: 'Replaced',
  rewrite: 'Changed',
  restore: 'Restored',
};
const STATUSES: Partial<Record<Import['status'], { label: string; tone: Tone }>> = {
  running: { label: 'Running', tone: 'accent' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
  interrupted: { label: 'Interrupted', tone: 'warning' },
};

export interface DatasetPanelProps {
  dataset: Dataset;
  open: boolean;
  onOpenChange: (open: boolean) => void;
}

/** A side panel: render it as the last child of a flex row. */
export function HistoryPanel({ dataset, open, onOpenChange }: DatasetPanelProps): ReactNode {
  const imports = [...useAtomValue(importsAtom).values()]
    .filter(({ dataset_id }) => dataset_id === dataset.id)
    .filter(({ is_from_feed, generation }) => !is_from_feed || generation !== null)
    .sort((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at));
  const [showsAll, setShowsAll] = useState(false);
  // A busy feed would otherwise bury what people did.
  const notable = imports.filter(
    (it) => !it.is_from_feed || it.is_restorable || it.status !== 'committed',
  );
  const folded = showsAll ? 0 : imports.length - notable.length;
  if (!open) return null;

  return (
    <SidePanel title="History" onClose={() => onOpenChange(false)}>
      {imports.length === 0 ? (
        <EmptyState compact icon={History} title="No files yet">
          Each file that is imported here is listed, and can be undone.
        </EmptyState>
      ) : (
        <ol className={styles.list}>
          {(showsAll ? imports : notable).map((entry) => (
            <Entry key={entry.id} entry={entry} dataset={dataset} />
          ))}
        </ol>
      )}
      {folded > 0 && (
        <Button size="sm" variant="ghost" onClick={() => setShowsAll(true)}>
          Show {formatCount(folded, 'older import')} by feeds
        </Button>
      )}
    </SidePanel>
  );
}

function Entry({ entry, dataset }: { entry: Import; dataset: Dataset }): ReactNode {
  const { mode, generation } = entry;
  const canEdit = useAtomValue(canEditAtom);
  const original = [...useAtomValue(filesAtom).values()].find((it) => it.import_id === entry.id);
  const [isRestoring, setRestoring] = useState(false);
  const reach = describeReach(entry, dataset, useAtomValue(calendarAtom).timeZone);
  const status = STATUSES[entry.status];
  const verb = generation === 1 && mode === 'append' ? 'Imported' : VERBS[mode];
  const isLatest = generation === dataset.generation;

  async function restore(): Promise<void> {
    setRestoring(true);
    await askToRestore(dataset, entry.id);
    setRestoring(false);
  }

  return (
    <li className={styles.entry} data-latest={(isLatest && !status) || undefined}>
      <Row justify="space-between">
        <strong>{titleOf(entry)}</strong>
        {status && <Badge tone={status.tone}>{status.label}</Badge>}
      </Row>
      <p className="muted">
        {status ? 'Started' : verb} by {entry.actor_name},{' '}
        <RelativeTime time={entry.ended_at ?? entry.started_at} />
      </p>
      {reach && <p className="muted">{reach}</p>}
      {!status && mode !== 'rewrite' && (
        <p className="muted tabular">
          {describeCounts(entry)} · {formatCount(entry.row_count ?? 0, 'row')} in all
        </p>
      )}
      <Row wrap className={styles.actions}>
        {canEdit && entry.is_restorable && (
          <Button size="sm" icon={Undo2} busy={isRestoring} onClick={() => void restore()}>
            {mode === 'restore' && isLatest ? 'Undo restore' : 'Restore to before this'}
          </Button>
        )}
        {original && (
          <Button
            size="sm"
            variant="ghost"
            icon={Download}
            onClick={() => void downloadFile(original)}
          >
            Original
          </Button>
        )}
      </Row>
    </li>
  );
}
