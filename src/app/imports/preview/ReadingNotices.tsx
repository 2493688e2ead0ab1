import type { ReactNode } from 'react';
import { quote } from '../../../formats/errors.ts';
import type { Effect, Notice as ReaderNotice, TableColumn } from '../../../formats/index.ts';
import { TYPE_LABELS } from '../../../model/column.ts';
import { formatCount } from '../../../model/format.ts';
import { Button } from '../../../ui/Button.tsx';
import { Checkbox } from '../../../ui/Checkbox.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import type { Choices } from '../choices.ts';
import type { Review } from '../review/review.ts';
import type { TablePreview } from '../worker/import-host.ts';
import { Losses, QuestionNotice } from './ConversionNotices.tsx';
import { listOf } from './labels.ts';
import { clashingColumns } from './obstacles.ts';
import styles from './Preview.module.css';

const EFFECTS_SHOWN = 3;

interface NoticesProps {
  review: Review;
  table: TablePreview;
  choices: Choices;
}

function describeEffect({ rowsGained, columnsGained, columnsLost, changed }: Effect): string[] {
  const rows = formatCount(Math.abs(rowsGained), 'row');
  const cells = changed.slice(0, EFFECTS_SHOWN).map(({ name, types, example }) => {
    const type = types.before === types.after ? '' : ` is now ${TYPE_LABELS[types.after]}`;
    if (!example) return `${name}${type}.`;
    const [before, after] = [example.before, example.after].map((cell) =>
      cell === null ? 'blank' : quote(String(cell)),
    );
    return `${name}${type}: ${before} on line ${example.line} became ${after}.`;
  });
  return [
    rowsGained !== 0 && `The table ${rowsGained > 0 ? 'gained' : 'lost'} ${rows}.`,
    columnsGained.length > 0 && `It has ${formatCount(columnsGained.length, 'new column')}.`,
    columnsLost.length > 0 && `It no longer has ${listOf(columnsLost.slice(0, 8))}.`,
    ...cells,
    changed.length > EFFECTS_SHOWN &&
      `${formatCount(changed.length - EFFECTS_SHOWN, 'other column')} changed too.`,
  ].filter((sentence) => sentence !== false);
}

/** The reader's questions and decisions, and what the person's own choices cost. */
export function ReadingNotices({ review, table, choices }: NoticesProps): ReactNode {
  const { questions, notices, columns, effect } = table;
  // One answer settles every column that asks the same thing.
  const open = questions.filter(
    (it, at) => questions.findIndex((q) => q.option === it.option) === at,
  );
  const sentences = effect ? describeEffect(effect) : [];

  return (
    <div className={styles.notices}>
      {open.map((question) => (
        <QuestionNotice
          key={question.option}
          question={question}
          onAnswer={(settled) => review.chooseOptions(settled)}
        />
      ))}
      {notices.map((notice) => (
        <Notice key={notice.message} action={remedy(notice, columns, review)}>
          {notice.message}
        </Notice>
      ))}
      {columns.map((column) => (
        <Losses key={column.source} column={column} place="on line" />
      ))}
      {clashingColumns(columns).length > 0 && (
        <Checkbox
          label="Leave the values that do not fit blank"
          checked={choices.blanksMisfits}
          onChange={(blanksMisfits) => review.choose({ blanksMisfits })}
        />
      )}
      {sentences.length > 0 && <Notice title="What that changed">{sentences.join(' ')}</Notice>}
    </div>
  );
}

function remedy(notice: ReaderNotice, columns: TableColumn[], review: Review): ReactNode {
  const { option, code, message } = notice;
  if (option === 'keepTotals' || option === 'keepFootnotes') {
    return (
      <Button size="sm" onClick={() => review.chooseOptions({ [option]: true })}>
        Put back
      </Button>
    );
  }
  const column = columns.find((it) => it.nearly && message.startsWith(`Column ${quote(it.name)}`));
  if (code !== 'nearly' || !column) return undefined;
  const change = { source: column.source, type: column.nearly?.type };
  return (
    <Button size="sm" onClick={() => review.chooseForColumn(change)}>
      Convert anyway
    </Button>
  );
}
