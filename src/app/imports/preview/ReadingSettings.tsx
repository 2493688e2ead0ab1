import type { ReactNode } from 'react';
import {
  ENCODINGS,
  type DateOrder,
  type NumberStyle,
  type ReadOptions,
  type Separator,
} from '../../../formats/options.ts';
import { zoneOptions } from '../../../model/zone-names.ts';
import { Field } from '../../../ui/Field.tsx';
import { Select, type Option } from '../../../ui/Select.tsx';
import { FOR_ANOTHER_SHEET } from '../reshape/several.ts';
import type { Review } from '../review/review.ts';
import type { ReviewState } from '../review/states.ts';
import styles from './Preview.module.css';

const HEADER_LINES_OFFERED = 50;

const SEPARATORS: Option<Separator>[] = [
  { value: 'comma', label: 'Comma' },
  { value: 'semicolon', label: 'Semicolon' },
  { value: 'tab', label: 'Tab' },
  { value: 'pipe', label: 'Pipe' },
  { value: 'none', label: 'None' },
];
const NUMBER_STYLES: Option<NumberStyle>[] = [
  { value: 'point', label: '1,234.5' },
  { value: 'comma', label: '1.234,5' },
];
const DATE_ORDERS: Option<DateOrder>[] = [
  { value: 'dmy', label: 'Day first' },
  { value: 'mdy', label: 'Month first' },
  { value: 'ymd', label: 'Year first' },
];

function headerOptions(current: number | 'none'): Option[] {
  const length = Math.max(HEADER_LINES_OFFERED, Number(current) || 0);
  const lines = Array.from({ length }, (_, index) => String(index + 1));
  return [
    { value: 'none', label: 'No header' },
    ...lines.map((value) => ({ value, label: `Line ${value}` })),
  ];
}

/** What was detected, each of which can be overruled. */
export function ReadingSettings(props: { review: Review; state: ReviewState }): ReactNode {
  const { table, fault, choices } = props.state;
  const { options } = choices;
  const detected = table?.detected;

  function setting<Value extends string>(
    label: string,
    value: Value | undefined,
    among: Option<Value>[],
    toOptions: (value: Value) => ReadOptions,
  ): ReactNode {
    return (
      <Field label={label}>
        <Select
          size="sm"
          placeholder="Automatic"
          value={value}
          options={among}
          onChange={(chosen) => props.review.chooseOptions(toOptions(chosen))}
        />
      </Field>
    );
  }

  const sheets = (detected?.sheets ?? []).map(({ name, hidden }) => ({
    value: name,
    label: hidden ? `${name} (hidden)` : name,
  }));
  const encodings = ENCODINGS.map((value) => ({ value, label: value.toUpperCase() }));
  const headerRow = options.headerRow ?? detected?.headerRow;
  const zone = options.timeZone ?? detected?.timeZone;

  return (
    <div role="group" aria-label="How the file is read" className={styles.settings}>
      {sheets.length > 1 &&
        !options.sheets &&
        setting('Sheet', options.sheet ?? detected?.sheet, sheets, (sheet) => ({
          ...FOR_ANOTHER_SHEET,
          sheet,
        }))}
      {headerRow !== undefined &&
        setting('Header row', String(headerRow), headerOptions(headerRow), (line) => ({
          headerRow: line === 'none' ? line : Number(line),
        }))}
      {(detected?.encoding ?? fault?.option === 'encoding') &&
        setting('Encoding', options.encoding ?? detected?.encoding, encodings, (encoding) => ({
          encoding,
        }))}
      {(detected?.separator ?? fault?.option === 'separator') &&
        setting('Separator', options.separator ?? detected?.separator, SEPARATORS, (separator) => ({
          separator,
        }))}
      {detected &&
        setting('Numbers', options.numberStyle ?? detected.numberStyle, NUMBER_STYLES, (style) => ({
          numberStyle: style,
        }))}
      {detected &&
        setting('Date order', options.dateOrder ?? detected.dateOrder, DATE_ORDERS, (order) => ({
          dateOrder: order,
        }))}
      {zone && setting('Time zone', zone, zoneOptions(zone), (timeZone) => ({ timeZone }))}
    </div>
  );
}
