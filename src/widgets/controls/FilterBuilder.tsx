import { dequal } from 'dequal';
import { Plus } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { conditionsOf, type Filter } from '../../model/filter.ts';
import { Button } from '../../ui/Button.tsx';
import { SegmentedControl } from '../../ui/SegmentedControl.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { finishedPart } from '../questions/filters.ts';
import { ConditionRow, type FilterContext } from './ConditionRow.tsx';
import { newCondition } from './conditions.ts';
import styles from './controls.module.css';

const JOINS = [
  { value: 'all', label: 'All (and)' },
  { value: 'any', label: 'Any (or)' },
] as const;
type Join = (typeof JOINS)[number]['value'];

interface FilterBuilderProps extends FilterContext {
  value: Filter | undefined;
  /** Gets the finished conditions only, or undefined when there are none. */
  onChange: (filter: Filter | undefined) => void;
}

/** Conditions joined by "and" or "or", with groups. One without a value filters nothing yet. */
export function FilterBuilder({ value, onChange, ...context }: FilterBuilderProps): ReactNode {
  const [draft, setDraft] = useState({ incoming: value, filter: value ?? { all: [] } });
  if (!dequal(draft.incoming, value)) {
    const isOwnEcho = dequal(value && finishedPart(value), finishedPart(draft.filter));
    setDraft({ incoming: value, filter: isOwnEcho ? draft.filter : (value ?? { all: [] }) });
  }

  function change(filter: Filter): void {
    setDraft({ incoming: value, filter });
    const finished = finishedPart(filter);
    if (!dequal(finished, value)) onChange(finished);
  }

  const isUnfinished = conditionsOf(draft.filter).some((it) => !finishedPart(it));
  return (
    <Stack gap={1}>
      <Group {...context} filter={draft.filter} onChange={change} />
      {isUnfinished && <p className="muted">A condition with no value filters nothing.</p>}
    </Stack>
  );
}

interface GroupProps extends FilterContext {
  filter: Filter;
  nested?: boolean;
  onChange: (filter: Filter) => void;
}

function joined(join: Join, members: Filter[]): Filter {
  return join === 'all' ? { all: members } : { any: members };
}

function membersOf(filter: Filter): Filter[] {
  if ('column' in filter) return [filter];
  return 'all' in filter ? filter.all : filter.any;
}

function Group({ filter, nested, onChange, ...context }: GroupProps): ReactNode {
  const join = 'any' in filter ? 'any' : 'all';
  const members = membersOf(filter);
  const column = context.columns.find(({ type }) => type === 'text') ?? context.columns[0];
  const add = (member: Filter): void => onChange(joined(join, [...members, member]));
  const remove = (index: number): void => onChange(joined(join, members.toSpliced(index, 1)));
  const replace = (index: number, member: Filter): void =>
    membersOf(member).length === 0
      ? remove(index)
      : onChange(joined(join, members.with(index, member)));

  return (
    <Stack gap={2} className={nested ? styles.nested : undefined}>
      {(members.length > 1 || nested) && (
        <Row>
          <span className="muted">Match</span>
          <SegmentedControl
            label="Match"
            size="sm"
            value={join}
            options={JOINS}
            onChange={(next) => onChange(joined(next, members))}
          />
        </Row>
      )}
      {members.map((member, index) =>
        'column' in member ? (
          <ConditionRow
            key={index}
            {...context}
            condition={member}
            onChange={(next) => replace(index, next)}
            onRemove={() => remove(index)}
          />
        ) : (
          <Group
            key={index}
            {...context}
            nested
            filter={member}
            onChange={(next) => replace(index, next)}
          />
        ),
      )}
      {column && (
        <Row gap={1}>
          <Button variant="ghost" size="sm" icon={Plus} onClick={() => add(newCondition(column))}>
            Add condition
          </Button>
          {!nested && members.length > 0 && (
            <Button
              variant="ghost"
              size="sm"
              icon={Plus}
              onClick={() => add(joined(join === 'all' ? 'any' : 'all', [newCondition(column)]))}
            >
              Add group
            </Button>
          )}
        </Row>
      )}
    </Stack>
  );
}
