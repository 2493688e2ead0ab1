import { KeyRound } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Dataset } from '../../model/dataset.ts';
import { partColumnOf } from '../../model/part.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Field } from '../../ui/Field.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useSubmission } from '../../ui/use-submission.ts';
import { config } from '../backend/config.ts';
import { PartPicker } from '../parts/PartPicker.tsx';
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
  /** The part that it is confined to. */
  part: string | undefined;
  onKey: (key: string) => Promise<void>;
}

export function FeedSetUp({ dataset, newKey, part, onKey }: FeedSetUpProps): ReactNode {
  const [kind, setKind] = useState<SnippetKind>('curl');
  const [now] = useState(() => new Date());
  const snippet = SNIPPETS[kind].write({
    url: config.supabaseUrl,
    key: newKey ?? 'YOUR_KEY',
    // The key gives its part to every row.
    dataset: { columns: dataset.columns.filter(({ id }) => !part || id !== dataset.part_column) },
    now,
  });

  return (
    <Stack gap={4}>
      {newKey ? <ShownKey feedKey={newKey} /> : <NewKeyForm dataset={dataset} onKey={onKey} />}
      <Stack gap={2}>
        <Row justify="space-between" wrap>
          <SegmentedControl label="Language" value={kind} options={KINDS} onChange={setKind} />
          <CopyButton text={snippet} label="Copy snippet" size="sm" />
        </Row>
        <pre className={styles.snippet} role="region" aria-label="Snippet">
          {snippet}
        </pre>
        <p className="muted">
          {whatRowsDo(dataset)} {whichPart(dataset, part)}
        </p>
      </Stack>
    </Stack>
  );
}

function whichPart(dataset: Dataset, part: string | undefined): string | undefined {
  const column = partColumnOf(dataset)?.name;
  if (part !== undefined) return `They go to ${part}, and touch no other part.`;
  return column && `Each needs its ${column}, unless you add ?part=${column}=… to give it.`;
}

function whatRowsDo({ columns, key_columns, part_column }: Dataset): string {
  if (columns.every(({ id }) => id === part_column))
    return 'The first request gives this dataset its columns.';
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
  dataset: Dataset;
  onKey: (key: string) => Promise<void>;
}): ReactNode {
  const [label, setLabel] = useState('');
  const [part, setPart] = useState<string>();
  const { isBusy, error, submit } = useSubmission();

  async function create(signal: AbortSignal): Promise<void> {
    const key = { dataset: dataset.id, label: label.trim() || part?.trim() || 'Feed', part };
    await onKey(await client.request('create_feed_key', key, { patienceMs: 0, signal }));
  }

  return (
    <form action={() => submit(create)}>
      <Stack gap={3}>
        {dataset.part_column && (
          <PartPicker
            label="Writes to"
            dataset={dataset}
            none="Any part"
            value={part}
            onChange={setPart}
          />
        )}
        <Field
          label="Key name"
          hint={`A key can write to ${part?.trim() || 'this dataset'}, and read none of it.`}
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
      </Stack>
    </form>
  );
}
