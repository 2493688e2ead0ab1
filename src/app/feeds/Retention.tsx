import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { isStored, isTemporal } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { Button } from '../../ui/Button.tsx';
import { errorMessage } from '../../ui/error-message.ts';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { NumberInput } from '../../widgets/controls/NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { showToast } from '../../ui/toast.ts';
import { useSubmission } from '../../ui/use-submission.ts';
import { askAllStretches } from '../imports/stretches.ts';
import { client } from '../state/client.ts';

const BY_WRITING = '';

async function countExpired(
  dataset: string,
  keep_days: number,
  by_column: string | null,
  signal: AbortSignal,
): Promise<number> {
  const stretches = await askAllStretches<{ expired: number }>((after) =>
    client.request('preview_retention', { dataset, keep_days, by_column, after }, { signal }),
  );
  return stretches.reduce((sum, { expired }) => sum + expired, 0);
}

/** Unlike other settings this one has a button, as a half-typed number would delete rows. */
export function Retention({ dataset }: { dataset: Dataset }): ReactNode {
  const [rows, setRows] = useState(dataset.keep_rows);
  const [days, setDays] = useState(dataset.keep_days);
  const [column, setColumn] = useState(dataset.keep_days_column ?? BY_WRITING);
  const clocks = dataset.columns
    .filter((column) => isTemporal(column.type) && isStored(column))
    .map(({ id, name }) => ({ value: id, label: name }));
  const isColumnGone = column !== BY_WRITING && !clocks.some(({ value }) => value === column);
  const expired = useQuery({
    queryKey: ['expired', dataset.id, isColumnGone, days, column],
    queryFn: ({ signal }) =>
      days === null || isColumnGone ? 0 : countExpired(dataset.id, days, column || null, signal),
  });
  // Both limits take the oldest rows, so the one that takes more takes them all.
  const going = Math.max(expired.data ?? 0, dataset.row_count - (rows ?? Infinity));

  const { isBusy: isSaving, error, submit } = useSubmission();

  async function save(signal: AbortSignal): Promise<void> {
    const limits = { keep_rows: rows, keep_days: days, by_column: column || null };
    await client.request('set_retention', { dataset: dataset.id, ...limits }, { signal });
    showToast('Retention saved');
  }

  return (
    <form action={() => submit(save)}>
      <Stack gap={4}>
        <p className="muted">
          A feed that runs for a year need not keep a year. Rows that go cannot be brought back.
        </p>
        <Row even align="start">
          <Field label="Keep the newest rows">
            <NumberInput
              value={rows}
              onChange={setRows}
              min={1}
              max={LIMITS.rows}
              integer
              placeholder="All"
            />
          </Field>
          <Field label="Keep the last days">
            <NumberInput
              value={days}
              onChange={setDays}
              min={1}
              max={36_500}
              integer
              placeholder="All"
            />
          </Field>
        </Row>
        <Field
          label="Counted by"
          hint="This decides which rows are the newest, and how old each is."
        >
          <Select
            value={column}
            onChange={setColumn}
            options={[
              { value: BY_WRITING, label: 'When a row was last written' },
              ...clocks,
              ...(isColumnGone
                ? [{ value: column, label: 'A column that holds no dates now' }]
                : []),
            ]}
          />
        </Field>
        {isColumnGone ? (
          <Notice tone="warning">No rows are removed until you choose what to count by.</Notice>
        ) : expired.error ? (
          <Notice tone="error">{errorMessage(expired.error)}</Notice>
        ) : expired.isPending ? (
          <Notice>Counting the rows that would go…</Notice>
        ) : going > 0 ? (
          <Notice tone="warning">
            This removes the oldest {formatCount(going, 'row')}, of{' '}
            {formatNumber(dataset.row_count)}.
          </Notice>
        ) : (
          (rows ?? days) !== null && <Notice>No row goes now.</Notice>
        )}
        {error && <Notice tone="error">{error}</Notice>}
        <Row justify="end">
          <Button
            type="submit"
            variant="primary"
            busy={isSaving}
            disabled={!expired.isSuccess || isColumnGone}
          >
            Save retention
          </Button>
        </Row>
      </Stack>
    </form>
  );
}
