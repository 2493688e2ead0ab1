import { useAtomValue } from 'jotai';
import { useState, type ReactNode } from 'react';
import type { CellContext } from '../../formats/index.ts';
import { COLUMN_TYPES, TYPE_LABELS, type Column, type ColumnType } from '../../model/column.ts';
import { Button } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { errorMessage } from '../../ui/error-message.ts';
import { Field } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Select } from '../../ui/Select.tsx';
import { Stack } from '../../ui/Stack.tsx';
import { showErrorToast } from '../../ui/toast.ts';
import { formulasBrokenBy } from '../datasets/dependants.ts';
import { describeUse, useWidgetsUsing } from '../datasets/widgets-using.ts';
import { track } from '../files/transfers.ts';
import { calendarAtom } from '../state/atoms.ts';
import type { DatasetPanelProps } from './HistoryPanel.tsx';
import { Losses, QuestionNotice } from './preview/ConversionNotices.tsx';
import { listOf } from './preview/labels.ts';
import { changeType } from './rewrite.ts';
import { useAnswerAboutRows } from './use-answer-about-rows.ts';

type ChangeTypeProps = DatasetPanelProps & { column: Column };

export function ChangeTypeDialog(props: ChangeTypeProps): ReactNode {
  return props.open && <OpenDialog key={props.column.id} {...props} />;
}

function OpenDialog({ dataset, column, onOpenChange }: ChangeTypeProps): ReactNode {
  const { timeZone } = useAtomValue(calendarAtom);
  const [type, setType] = useState<ColumnType>(column.type);
  const [context, setContext] = useState<CellContext>({ timeZone });
  const { answer, error } = useAnswerAboutRows(dataset.id, [type, context], (host) =>
    host.planRetyping(column, type, context),
  );
  const widgets = useWidgetsUsing(dataset.id, column.id).data?.map(describeUse) ?? [];
  const formulas = formulasBrokenBy(
    dataset.columns,
    dataset.columns.map((it) => (it.id === column.id ? { ...it, type } : it)),
  );
  const isChange = type !== column.type;
  const close = (): void => onOpenChange(false);

  function save(): void {
    if (!answer) return;
    close();
    track(`Converting ${column.name}`, 'writing', (tracker) =>
      changeType(dataset, { column, type, context, shown: answer }, tracker),
    ).catch(showErrorToast);
  }

  const footer = (
    <>
      <Button onClick={close}>Cancel</Button>
      <Button variant="primary" disabled={!isChange || !answer || !!answer.question} onClick={save}>
        Change type
      </Button>
    </>
  );
  return (
    <Dialog
      title={`Type of “${column.name}”`}
      description="Every value is converted. You can undo it from the dataset’s history."
      onClose={close}
      footer={footer}
    >
      <Stack>
        <Field label="Type">
          <Select
            value={type}
            options={COLUMN_TYPES.map((value) => ({ value, label: TYPE_LABELS[value] }))}
            onChange={setType}
          />
        </Field>
        {error && <Notice tone="error">{errorMessage(error)}</Notice>}
        {isChange && !answer && !error && <Notice>Checking every value…</Notice>}
        {isChange && answer?.question && (
          <QuestionNotice
            question={answer.question}
            onAnswer={(settled) => setContext({ ...context, ...settled })}
          />
        )}
        {isChange && answer && <Losses column={{ ...column, ...answer, type }} place="in row" />}
        {isChange &&
          answer?.misfits.count === 0 &&
          answer.lossy.count === 0 &&
          !answer.question && <Notice tone="success">Every value converts.</Notice>}
        {formulas.length > 0 && (
          <Notice tone="warning" title="These computed columns will stop working">
            {listOf(formulas.map(({ name }) => `“${name}”`))}
          </Notice>
        )}
        {isChange && widgets.length > 0 && (
          <Notice>It is used by {listOf(widgets)}, which may need adjusting.</Notice>
        )}
      </Stack>
    </Dialog>
  );
}
