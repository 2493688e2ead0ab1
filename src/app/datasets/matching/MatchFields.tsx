import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { TYPE_LABELS, type Column } from '../../../model/column.ts';
import { Button } from '../../../ui/Button.tsx';
import { FieldError, FieldGroup } from '../../../ui/Field.tsx';
import { IconButton } from '../../../ui/IconButton.tsx';
import { Row } from '../../../ui/Stack.tsx';
import { ColumnSelect } from '../../../widgets/controls/ColumnSelect.tsx';
import styles from './matching.module.css';
import type { Pair } from './suggest.ts';

const MAX_PAIRS = 8;

interface Sides {
  own: readonly Column[];
  theirs: readonly Column[];
}

interface MatchFieldsProps extends Sides {
  sourceName: string;
  /** A column that is still to be chosen is the empty string. */
  pairs: Pair[];
  fewest: 0 | 1;
  onChange: (pairs: Pair[]) => void;
}

function columnsOf([ownId, theirId]: Pair, { own, theirs }: Sides): (Column | undefined)[] {
  return [own.find(({ id }) => id === ownId), theirs.find(({ id }) => id === theirId)];
}

export function canMatch(pairs: Pair[], sides: Sides): boolean {
  return pairs.map((pair) => columnsOf(pair, sides)).every(([a, b]) => a && a.type === b?.type);
}

function typeClash(pair: Pair, sides: Sides): string | undefined {
  const [a, b] = columnsOf(pair, sides);
  if (!a || !b || a.type === b.type) return undefined;
  const named = ({ name, type }: Column): string =>
    `“${name}” (${TYPE_LABELS[type].toLowerCase()})`;
  return `${named(a)} cannot match ${named(b)}. Change the type of one from its column’s menu.`;
}

/** The columns by which the rows of two datasets are matched. */
export function MatchFields(props: MatchFieldsProps): ReactNode {
  const { own, theirs, sourceName, pairs, fewest, onChange } = props;
  const clash = pairs.map((pair) => typeClash(pair, props)).find(Boolean);
  return (
    <FieldGroup label="Match by" hint="Text matches whatever its case and outer spaces.">
      {pairs.map(([ownId, theirId], index) => (
        <Row key={index} gap={2} className={styles.pair}>
          <ColumnSelect
            aria-label="Column here"
            columns={own}
            value={ownId || undefined}
            onChange={(id) => onChange(pairs.with(index, [id, theirId]))}
          />
          <span aria-hidden>=</span>
          <ColumnSelect
            aria-label={`Column in ${sourceName}`}
            columns={theirs}
            value={theirId || undefined}
            onChange={(id) => onChange(pairs.with(index, [ownId, id]))}
          />
          {pairs.length > fewest && (
            <IconButton
              icon={X}
              label="Remove this match"
              onClick={() => onChange(pairs.toSpliced(index, 1))}
            />
          )}
        </Row>
      ))}
      {clash && <FieldError>{clash}</FieldError>}
      {pairs.length < MAX_PAIRS && (
        <Button
          variant="ghost"
          size="sm"
          icon={Plus}
          className={styles.start}
          onClick={() => onChange([...pairs, ['', '']])}
        >
          {pairs.length > 0 ? 'Match by another column' : 'Match by a column'}
        </Button>
      )}
    </FieldGroup>
  );
}
