import { useState, type ReactNode } from 'react';
import { isTemporal } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { formatCount } from '../../model/format.ts';
import { LIMITS } from '../../model/limits.ts';
import { Button } from '../../ui/Button.tsx';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { NumberInput } from '../../widgets/controls/NumberInput.tsx';
import { Select } from '../../ui/Select.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { showToast } from '../../ui/toast.ts';
import { useSubmission } from '../../ui/use-submission.ts';
import { client } from '../state/client.ts';

const BY_WRITING = '';

/** Unlike other settings this one has a button, as a half-typed number would delete rows. */
export function Retention({ dataset }: { dataset: Dataset }): ReactNode {
  const [rows, setRows] = useState(dataset.keep_rows);
  const [days, setDays] = useState(dataset.keep_days);
  const [column, setColumn] = useState(dataset.keep_days_column ?? BY_WRITING);
  const surplus = dataset.row_count - (rows ?? Infinity);
  const clocks = dataset.columns
    .filter(({ type, formula }) => isTemporal(type) && formula === undefined)
    .map(({ id, name }) => ({ value: id, label: name }));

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
        <Row even align="start">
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
          <Field label="Counted by">
            <Select
              value={column}
              onChange={setColumn}
              disabled={days === null}
              options={[{ value: BY_WRITING, label: 'When a row was last written' }, ...clocks]}
            />
          </Field>
        </Row>
        {surplus > 0 && (
          <Notice tone="warning">
            This removes the oldest {formatCount(surplus, 'row')} within a minute.
          </Notice>
        )}
        {error && <Notice tone="error">{error}</Notice>}
        <Row justify="end">
          <Button type="submit" variant="primary" busy={isSaving}>
            Save retention
          </Button>
        </Row>
      </Stack>
    </form>
  );
}
