import { useAtomValue, useSetAtom } from 'jotai';
import { FileSpreadsheet, Link2, Sparkles, Upload } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { FORMAT_NAMES } from '../../formats/list.ts';
import { formatBytes } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { Button } from '../../ui/Button.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { linkRequestAtom } from '../sources/LinkDialog.tsx';
import styles from './DropCard.module.css';
import { pickFiles } from './arrivals.ts';
import { addSample } from './sample/add-sample.ts';

/** The invitation to bring data. The whole page takes the drop, so this only says so. */
export function DropCard({ compact = false }: { compact?: boolean }): ReactNode {
  const canEdit = useAtomValue(canEditAtom);
  const [isAddingSample, setAddingSample] = useState(false);
  const askForLink = useSetAtom(linkRequestAtom);
  if (!canEdit) return null;

  async function trySample(): Promise<void> {
    setAddingSample(true);
    await addSample().catch(showErrorToast);
    setAddingSample(false);
  }

  const size = compact ? 'md' : 'lg';
  return (
    <section className={styles.card} data-compact={compact || undefined} aria-label="Add data">
      <span className={styles.icon}>
        <FileSpreadsheet aria-hidden />
      </span>
      <div className={styles.text}>
        <h2>{compact ? 'Drop a file anywhere' : 'Drop a spreadsheet, get a live board'}</h2>
        <p className="muted">
          {FORMAT_NAMES}, up to {formatBytes(LIMITS.fileBytes)}. You can also paste a range of
          cells, or a link.
        </p>
      </div>
      <div className={styles.actions}>
        <Button
          variant={compact ? 'secondary' : 'primary'}
          size={size}
          icon={Upload}
          onClick={() => pickFiles()}
        >
          Choose a file
        </Button>
        <Button size={size} icon={Link2} onClick={() => askForLink({})}>
          Link a source
        </Button>
        <Button
          variant={compact ? 'ghost' : 'secondary'}
          size={size}
          icon={Sparkles}
          busy={isAddingSample}
          onClick={() => void trySample()}
        >
          Try sample data
        </Button>
      </div>
    </section>
  );
}
