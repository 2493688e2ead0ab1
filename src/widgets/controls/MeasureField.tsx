import { BookmarkPlus, Plus, SlidersHorizontal, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { NumberFormat } from '../../model/column.ts';
import type { Measure } from '../../model/query.ts';
import { Button } from '../../ui/Button.tsx';
import { Field, FieldGroup } from '../../ui/Field.tsx';
import { IconButton } from '../../ui/IconButton.tsx';
import { Row, Stack } from '../../ui/Stack.tsx';
import { TextInput } from '../../ui/TextInput.tsx';
import { useDraft } from '../../ui/use-draft.ts';
import type { ConfigPatch, EditorProps } from '../contract.ts';
import { MAX_MEASURES } from '../questions/grouping.ts';
import {
  COUNT,
  describeMeasure,
  haveSameUnit,
  measureDisplay,
  storedMeasure,
  stylesFor,
} from '../questions/measure.ts';
import { columnRoles } from '../starter/column-roles.ts';
import styles from './controls.module.css';
import { FilterBuilder } from './FilterBuilder.tsx';
import { FormatField } from './FormatField.tsx';
import { MeasureInput, type MeasureContext } from './MeasureInput.tsx';

const MAX_LABEL_LENGTH = 200;

interface OneMeasureProps extends MeasureContext {
  /** With any metric filled in. */
  measure: Measure;
  /** Otherwise the widget's own filter, title and format do the same job. */
  isInList: boolean;
  onChange: (stored: Measure) => void;
  onSave: (() => void) | undefined;
}

function OneMeasure({ isInList, onSave, ...props }: OneMeasureProps): ReactNode {
  const stored = storedMeasure(props.measure);
  const hasOwn = Boolean(stored.filter ?? stored.label ?? stored.format);
  const [isOpen, setOpen] = useState(hasOwn);
  return (
    <Stack gap={2} className={styles.grow}>
      <MeasureInput {...props} measure={stored} />
      <Row gap={1} wrap className={styles.more}>
        {(isInList || hasOwn || isOpen) && (
          <Button
            variant="ghost"
            size="sm"
            icon={SlidersHorizontal}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            Filter and label
          </Button>
        )}
        {onSave && stored.op !== 'metric' && (
          <Button variant="ghost" size="sm" icon={BookmarkPlus} onClick={onSave}>
            Save as metric
          </Button>
        )}
      </Row>
      {isOpen && <OwnSettings {...props} />}
    </Stack>
  );
}

function OwnSettings({
  measure,
  columns,
  calendar,
  loadValues,
  onChange,
}: Omit<OneMeasureProps, 'isInList' | 'onSave'>): ReactNode {
  const stored = storedMeasure(measure);
  const label = useDraft(stored.label ?? '', (text) =>
    onChange({ ...stored, label: text.trim() ? text : undefined }),
  );
  const { type, format } = measureDisplay(measure, columns);
  return (
    <Stack className={styles.own}>
      <FieldGroup label="Only rows where">
        <FilterBuilder
          columns={columns}
          timeZone={calendar.timeZone}
          loadValues={loadValues}
          value={stored.filter}
          onChange={(filter) => onChange({ ...stored, filter })}
        />
      </FieldGroup>
      <Field label="Label">
        <TextInput
          maxLength={MAX_LABEL_LENGTH}
          placeholder={describeMeasure(measure, columns)}
          {...label}
        />
      </Field>
      {type === 'number' && (
        <FormatField
          value={stored.format}
          natural={format}
          allowed={stylesFor(measure)}
          onChange={(next) => onChange({ ...stored, format: next ?? undefined })}
        />
      )}
    </Stack>
  );
}

interface Settings {
  format?: NumberFormat;
}

/** What goes when the first measure changes: a format for another unit, and what a metric brings. */
function clearedFor(
  config: Settings,
  context: MeasureContext,
  old = COUNT,
  next = COUNT,
): ConfigPatch {
  if (next.id !== undefined && next.id === old.id) return {};
  const metric = context.metrics?.find(({ id }) => id === next.id);
  const brought = (['dateColumn', 'range', 'direction'] as const).filter(
    (key) => metric?.[key] && key in config,
  );
  const keys = config.format && !haveSameUnit(old, next) ? ['format', ...brought] : brought;
  return Object.fromEntries(keys.map((key) => [key, null]));
}

export function MeasureField({
  config,
  onChange,
  onSaveMetric,
  ...context
}: EditorProps<{ measure: Measure } & Settings> & MeasureContext): ReactNode {
  return (
    <FieldGroup label="Measure">
      <OneMeasure
        {...context}
        isInList={false}
        measure={config.measure}
        onChange={(measure) =>
          onChange({ measure, ...clearedFor(config, context, config.measure, measure) })
        }
        onSave={onSaveMetric && (() => onSaveMetric(0))}
      />
    </FieldGroup>
  );
}

export function MeasuresField({
  config,
  onChange,
  onSaveMetric,
  single,
  ...context
}: EditorProps<{ measures: Measure[] } & Settings> &
  MeasureContext & { single?: boolean }): ReactNode {
  const { measures } = config;
  const { columns, metrics = [] } = context;
  const shown = single ? measures.slice(0, 1) : measures;
  const change = (next: Measure[]): void =>
    onChange({
      measures: next.map(storedMeasure),
      ...clearedFor(config, context, measures[0], next[0]),
    });

  function add(): void {
    const metric = metrics.find(({ id }) => measures.every((measure) => measure.id !== id));
    const used = measures.map((measure) => describeMeasure(measure, columns));
    const unused = columnRoles(columns, []).measures.find(
      (measure) => !used.includes(describeMeasure(measure, columns)),
    );
    change([...measures, metric ? { op: 'metric', id: metric.id } : (unused ?? COUNT)]);
  }

  return (
    <FieldGroup label={shown.length > 1 ? 'Measures' : 'Measure'}>
      {shown.map((measure, index) => (
        <Row key={index} gap={1} align="flex-start">
          <OneMeasure
            {...context}
            isInList
            measure={measure}
            onChange={(next) => change(measures.with(index, next))}
            onSave={onSaveMetric && (() => onSaveMetric(index))}
          />
          {shown.length > 1 && (
            <IconButton
              icon={X}
              label="Remove measure"
              onClick={() => change(measures.toSpliced(index, 1))}
            />
          )}
        </Row>
      ))}
      {!single && measures.length < MAX_MEASURES && (
        <Button variant="ghost" size="sm" icon={Plus} className={styles.start} onClick={add}>
          Add measure
        </Button>
      )}
    </FieldGroup>
  );
}
