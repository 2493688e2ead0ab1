import type { ReactNode } from 'react';
import type { Conversion, Question, ReadOptions } from '../../../formats/index.ts';
import { TYPE_LABELS, type ColumnDraft } from '../../../model/column.ts';
import { formatCount } from '../../../model/format.ts';
import { Button } from '../../../ui/Button.tsx';
import { Notice } from '../../../ui/Notice.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { describeLoss, describeValues } from './labels.ts';
import styles from './Preview.module.css';

interface QuestionProps {
  question: Question;
  onAnswer: (settled: Pick<ReadOptions, Question['option']>) => void;
}

export function QuestionNotice({ question, onAnswer }: QuestionProps): ReactNode {
  return (
    <Notice tone="warning" title={question.message}>
      <Row wrap className={styles.answers}>
        {question.choices.map(({ value, label }) => (
          <Button key={value} size="sm" onClick={() => onAnswer({ [question.option]: value })}>
            {label}
          </Button>
        ))}
      </Row>
    </Notice>
  );
}

interface LossesProps {
  column: ColumnDraft & Conversion;
  place: 'on line' | 'in row';
}

export function Losses({ column: { name, type, misfits, lossy }, place }: LossesProps): ReactNode {
  if (misfits.count + lossy.count === 0) return null;
  return (
    <Notice tone="warning" title={`${name} as ${TYPE_LABELS[type].toLowerCase()}`}>
      {misfits.count > 0 && (
        <p>
          {formatCount(misfits.count, 'value')} will be left blank: {describeValues(misfits, place)}
        </p>
      )}
      {lossy.count > 0 && (
        <p>
          {describeLoss(type, lossy)}: {describeValues(lossy, place)}
        </p>
      )}
    </Notice>
  );
}
