import { useMemo, useState, type ReactNode } from 'react';
import type { ColumnDraft } from '../../../model/column.ts';
import { checkFormula } from '../../../model/formula/check.ts';
import { toDisplayFormula } from '../../../model/formula/references.ts';
import { ColumnForm, type ColumnDialogProps } from './ColumnForm.tsx';
import { FormulaInput } from './FormulaInput.tsx';
import { FormulaPreview } from './FormulaPreview.tsx';

/** Adds a computed column, or changes one's formula. */
export function FormulaDialog(props: ColumnDialogProps): ReactNode {
  const { dataset, column } = props;
  const { columns } = dataset;
  const [text, setText] = useState(() => toDisplayFormula(column?.formula ?? '', columns));
  const [wasSubmitted, setWasSubmitted] = useState(false);
  const checked = useMemo(() => checkFormula(text, columns, column?.id), [text, columns, column]);
  // As it is stored, without a format that it inherits from its old formula.
  const stored = columns.find(({ id }) => id === column?.id);
  const computed = useMemo(
    () =>
      checked.ok
        ? { id: 'preview', name: '', ...stored, type: checked.type, formula: checked.stored }
        : undefined,
    [checked, stored],
  );

  function define(): Omit<ColumnDraft, 'name'> | undefined {
    setWasSubmitted(true);
    return computed && { type: computed.type, formula: computed.formula };
  }

  return (
    <ColumnForm
      {...props}
      size="md"
      title={column ? 'Edit formula' : 'New computed column'}
      define={define}
    >
      <FormulaInput
        value={text}
        columns={columns}
        self={column?.id}
        problem={!checked.ok && (text.trim() || wasSubmitted) ? checked.problem : undefined}
        onChange={setText}
      />
      <FormulaPreview dataset={dataset} column={computed} />
    </ColumnForm>
  );
}
