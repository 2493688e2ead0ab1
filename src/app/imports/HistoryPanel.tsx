import { useAtomValue } from 'jotai';
import { Download, History, Undo2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import { GENERATIONS_KEPT, type Import } from '../../model/import.ts';
import { Badge, type Tone } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { RelativeTime } from '../../ui/RelativeTime.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Row } from '../../ui/Stack.tsx';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { downloadFile } from '../files/file-actions.ts';
import { filesAtom } from '../files/library-atoms.ts';
import styles from './HistoryPanel.module.css';
import { importsAtom } from './import-atoms.ts';
import { restoreBefore } from './rewrite.ts';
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
    .sort((a, b) => Date.parse(b.started_at) - Date.parse(a.started_at));
  if (!open) return null;

  return (
    <SidePanel title="History" onClose={() => onOpenChange(false)}>
      {imports.length === 0 ? (
        <EmptyState compact icon={History} title="No files yet">
          Each file that is imported here is listed, and can be undone.
        </EmptyState>
      ) : (
        <ol className={styles.list}>
          {imports.map((entry) => (
            <Entry key={entry.id} entry={entry} dataset={dataset} />
          ))}
        </ol>
      )}
    </SidePanel>
  );
}

function Entry({ entry, dataset }: { entry: Import; dataset: Dataset }): ReactNode {
  const { mode, source, generation } = entry;
  const canEdit = useAtomValue(canEditAtom);
  const original = [...useAtomValue(filesAtom).values()].find((it) => it.import_id === entry.id);
  const [isRestoring, setRestoring] = useState(false);
  const status = STATUSES[entry.status];
  const isKept = !status && generation > dataset.generation - GENERATIONS_KEPT;
  const verb = generation === 1 && mode === 'append' ? 'Imported' : VERBS[mode];
  const isLatest = generation === dataset.generation;

  async function restore(): Promise<void> {
    setRestoring(true);
    await restoreBefore(dataset, entry.id);
    setRestoring(false);
  }

  return (
    <li className={styles.entry} data-latest={(isLatest && !status) || undefined}>
      <Row justify="space-between">
        <strong>{mode === 'restore' ? `Back to before ${source}` : source}</strong>
        {status && <Badge tone={status.tone}>{status.label}</Badge>}
      </Row>
      <p className="muted">
        {status ? 'Started' : verb} by {entry.actor_name},{' '}
        <RelativeTime time={entry.ended_at ?? entry.started_at} />
      </p>
      {!status && mode !== 'rewrite' && (
        <p className="muted tabular">
          {describeCounts(entry)} · {formatCount(entry.row_count ?? 0, 'row')} in all
        </p>
      )}
      <Row wrap className={styles.actions}>
        {canEdit && isKept && (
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
