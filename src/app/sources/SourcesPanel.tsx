import { useAtomValue, useSetAtom } from 'jotai';
import { Link2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { IMPORT_MODES } from '../../model/import.ts';
import type { Source } from '../../model/source.ts';
import { Button } from '../../ui/Button.tsx';
import { ConfirmDialog } from '../../ui/ConfirmDialog.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Field } from '../../ui/Field.tsx';
import { Item, ItemList } from '../../ui/ItemList.tsx';
import { Select } from '../../ui/Select.tsx';
import { SidePanel } from '../../ui/SidePanel.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { asTitle } from '../../widgets/labels/columns.ts';
import { canEditAtom } from '../accounts/workspace-atoms.ts';
import { RunnerNeeded } from '../sharing/RunnerStatus.tsx';
import { client } from '../state/client.ts';
import { MODE_EFFECTS } from './FollowField.tsx';
import { linkRequestAtom } from './LinkDialog.tsx';
import styles from './sources.module.css';
import { intervalOptions } from './sources.ts';
import { PullTimes, RefreshButton, SourceProblem, useSourcesOf } from './SourceStatus.tsx';

export function SourcesPanel({
  dataset,
  onClose,
}: {
  dataset: Dataset;
  onClose: () => void;
}): ReactNode {
  const sources = useSourcesOf(dataset.id);
  const askForLink = useSetAtom(linkRequestAtom);
  const add = useAtomValue(canEditAtom) && (
    <Button icon={Link2} onClick={() => askForLink({ datasetId: dataset.id })}>
      {sources.length > 0 ? 'Link another part' : 'Link a source'}
    </Button>
  );
  return (
    <SidePanel
      title="Linked source"
      onClose={onClose}
      footer={sources.length > 0 && dataset.part_column && add}
    >
      <Stack>
        <RunnerNeeded feature="Linked sources" />
        {sources.length === 0 && (
          <EmptyState icon={Link2} title="Not linked" action={add}>
            Follow a file’s address, a Google Sheet, a JSON API or a PostgreSQL query.
          </EmptyState>
        )}
        <ItemList label="Sources">
          {sources.map((source) => (
            <SourceItem key={source.id} source={source} hasKey={dataset.key_columns.length > 0} />
          ))}
        </ItemList>
      </Stack>
    </SidePanel>
  );
}

function SourceItem({ source, hasKey }: { source: Source; hasKey: boolean }): ReactNode {
  const { id, dataset_id: dataset, link, part, mode, every_seconds: every } = source;
  const canEdit = useAtomValue(canEditAtom);
  const askForLink = useSetAtom(linkRequestAtom);
  const [isUnlinking, setUnlinking] = useState(false);
  const save = (patch: object): void =>
    void client.request('save_source', { dataset, source: { id, ...patch } }).catch(showErrorToast);
  const modes = IMPORT_MODES.map((value) => ({
    value,
    label: asTitle(value),
    disabled: !hasKey && (value === 'merge' || value === 'mirror'),
  }));

  return (
    <Item title={part ? `${part}: ${link.address}` : link.address}>
      <Stack>
        {link.query && <p className={styles.code}>{link.query}</p>}
        <p className="muted">
          <PullTimes source={source} />
        </p>
        <SourceProblem source={source} />
        <Field label="How often">
          <Select
            disabled={!canEdit}
            value={String(every)}
            options={intervalOptions(every)}
            onChange={(seconds) => save({ every_seconds: Number(seconds) })}
          />
        </Field>
        <Field label="How" hint={MODE_EFFECTS[mode]}>
          <Select
            disabled={!canEdit}
            value={mode}
            options={modes}
            onChange={(chosen) => save({ mode: chosen })}
          />
        </Field>
        {canEdit && (
          <Row wrap>
            <RefreshButton sources={[source]} />
            <Button size="sm" onClick={() => askForLink({ source })}>
              Change the link…
            </Button>
            <Button size="sm" onClick={() => setUnlinking(true)}>
              Unlink…
            </Button>
          </Row>
        )}
      </Stack>
      <ConfirmDialog
        open={isUnlinking}
        danger
        title="Unlink the source?"
        confirmLabel="Unlink"
        onConfirm={(signal) => client.request('delete_source', { dataset, source: id }, { signal })}
        onClose={() => setUnlinking(false)}
      >
        The rows stay as they are. Its address and any secrets are forgotten.
      </ConfirmDialog>
    </Item>
  );
}
