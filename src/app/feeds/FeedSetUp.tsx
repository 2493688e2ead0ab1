import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Field } from '../../ui/Field.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { config } from '../backend/config.ts';
import { client } from '../state/client.ts';
import styles from './FeedSetUp.module.css';
import { SNIPPETS, type SnippetKind } from './snippets.ts';

const KINDS = Object.entries(SNIPPETS).map(([value, { label }]) => ({
  value: value as SnippetKind,
  label,
}));

interface FeedSetUpProps {
  dataset: Dataset;
  /** The key made while the panel has been open, which is the only time that it is known. */
  newKey: string | undefined;
  onKey: (key: string) => Promise<void>;
}

export function FeedSetUp({ dataset, newKey, onKey }: FeedSetUpProps): ReactNode {
  const [kind, setKind] = useState<SnippetKind>('curl');
  const [now] = useState(() => new Date());
  const snippet = SNIPPETS[kind].write({
    url: config.supabaseUrl,
    key: newKey ?? 'YOUR_KEY',
    dataset,
    now,
  });

  return (
    <Stack gap={4}>
      {newKey ? <ShownKey feedKey={newKey} /> : <NewKeyForm dataset={dataset.id} onKey={onKey} />}
      <Stack gap={2}>
        <Row justify="space-between" wrap>
          <SegmentedControl label="Language" value={kind} options={KINDS} onChange={setKind} />
          <CopyButton text={snippet} label="Copy snippet" size="sm" />
        </Row>
        <pre className={styles.snippet} role="region" aria-label="Snippet">
          {snippet}
        </pre>
        <p className="muted">{whatRowsDo(dataset)}</p>
      </Stack>
    </Stack>
  );
}

function whatRowsDo({ columns, key_columns }: Dataset): string {
  if (columns.length === 0) return 'The first request gives this dataset its columns.';
  const key = columns.filter(({ id }) => key_columns.includes(id)).map(({ name }) => name);
  const usual = key.length > 0 ? `Rows are merged by ${key.join(' and ')}.` : 'Rows are appended.';
  return `${usual} To choose, add ?mode=append, merge, mirror, replace or delete.`;
}

function ShownKey({ feedKey }: { feedKey: string }): ReactNode {
  return (
    <Field label="Feed key" hint="Copy it now: it is not stored, so it cannot be shown again.">
      <Row>
        <TextInput
          className={styles.key}
          readOnly
          value={feedKey}
          onFocus={(event) => event.target.select()}
        />
        <CopyButton text={feedKey} label="Copy key" />
      </Row>
    </Field>
  );
}

function NewKeyForm({
  dataset,
  onKey,
}: {
  dataset: string;
  onKey: (key: string) => Promise<void>;
}): ReactNode {
  const [label, setLabel] = useState('');
  const { isBusy, error, submit } = useSubmission();

  async function create(signal: AbortSignal): Promise<void> {
    const key = { dataset, label: label.trim() || 'Feed' };
    await onKey(await client.request('create_feed_key', key, { patienceMs: 0, signal }));
  }

  return (
    <form action={() => submit(create)}>
      <Field
        label="Key name"
        hint="A key can write to this dataset, and read none of it."
        error={error}
      >
        <Row>
          <TextInput
            value={label}
            placeholder="Nightly export"
            maxLength={200}
            onChange={(event) => setLabel(event.target.value)}
          />
          <Button type="submit" variant="primary" icon={KeyRound} busy={isBusy}>
            Create key
          </Button>
        </Row>
      </Field>
    </form>
  );
}
