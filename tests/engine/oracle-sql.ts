import { ALL_COLUMNS } from './scenarios.ts';

const SQL_TYPES = {
  text: 'text',
  number: 'numeric',
  boolean: 'boolean',
  date: 'date',
  datetime: 'timestamptz',
};
const SIGNS = { is: '=', gt: '>', gte: '>=', lt: '<', lte: '<=' };

export const typeOf = (id) => ALL_COLUMNS.find((column) => column.id === id).type;
export const sqlTypeOf = (id) => SQL_TYPES[typeOf(id)];
export const isPartOfDay = (unit) => unit === 'minute' || unit === 'hour';
const quote = (value) => `'${String(value).replaceAll("'", "''")}'`;
const lower = (text) => `lower(${text} collate pg_c_utf8)`;
const folded = (text) =>
  lower(`regexp_replace(normalize(${text}, nfd), '[\\u0300-\\u036f]', '', 'g')`);
/** PostgreSQL carries a quotient only as far as its dividend's decimals, or 16 digits. */
export const quotient = (a, b) => `((${a})::numeric(99, 50) / nullif(${b}, 0))`;

export function length(count, unit) {
  return `(${count}) * interval '${unit === 'quarter' ? '3 months' : `1 ${unit}`}'`;
}

/** As JSON, written the way that cells are. */
export function cell(value, type) {
  if (type !== 'datetime') return `to_jsonb(${value})`;
  return `to_jsonb(to_char((${value}) at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"'))`;
}

export function ordering(value, type, descending = false) {
  const keys = type === 'text' ? [`${folded(value)} collate "C"`, `${value} collate "C"`] : [value];
  return keys.map((key) => `${key} ${descending ? 'desc' : 'asc'} nulls last`).join(', ');
}

/** The start of the unit `count` units from the one that holds `time`, in the session's zone. */
export function unitStart(time, unit, { weekStart }, count = 0) {
  if (isPartOfDay(unit)) return `(date_trunc('${unit}', ${time}) + ${length(count, unit)})`;
  const lag = length(unit === 'week' ? weekStart - 1 : 0, 'day');
  const start = `date_trunc('${unit}', (${time})::timestamp - ${lag}) + ${lag}`;
  return `(${start} + ${length(count, unit)})::timestamptz`;
}

export function nowOf(clock) {
  return `${quote(new Date(clock.now).toISOString())}::timestamptz`;
}

export function bounds(range, clock) {
  if (range.kind === 'between') {
    const count = (Date.parse(range.to) - Date.parse(range.from)) / 86_400_000 + 1;
    const end = `(${quote(range.to)}::date + 1)::timestamptz`;
    return { start: `${quote(range.from)}::timestamptz`, end, count, unit: 'day' };
  }
  const { kind, unit, count = 1 } = range;
  const anchor = kind === 'bucket' ? `${quote(range.start)}::timestamptz` : nowOf(clock);
  const ahead = { previous: 0, next: count }[kind] ?? 1;
  const [start, end] = [ahead - count, ahead].map((it) => unitStart(anchor, unit, clock, it));
  return { start, end, count, unit };
}

export const lastMoment = (end) => `(${end} - interval '1 ms')`;

export function within(column, { start, end }) {
  if (typeOf(column) === 'datetime') return `(${column} >= ${start} and ${column} < ${end})`;
  return `(${column} between (${start})::date and ${lastMoment(end)}::date)`;
}

export function place(column, cycle) {
  const field = { weekday: 'isodow', 'hour-of-day': 'hour', 'month-of-year': 'month' }[cycle];
  return `extract(${field} from ${column}::timestamp)::int`;
}

export function placeIn(order, column) {
  return `array_position(array[${order.map(quote).join()}]::text[], ${column})`;
}

function position(column, text) {
  const value = typeOf(column) === 'number' ? `trim_scale(${column})` : column;
  return `strpos(${lower(`(${cell(value, typeOf(column))} #>> '{}')`)}, ${lower(quote(text))})`;
}

/** Whether a search finds the cell, as it is stored or as it is shown in English. */
export function found(column, text) {
  const shown = {
    text: column,
    number: `trim_scale(${column})::text`,
    boolean: `(array['No', 'Yes'])[${column}::int + 1]`,
    date: `to_char(${column}, 'Mon FMDD, YYYY')`,
    datetime: `to_char(${column}, 'Mon FMDD, YYYY, FMHH12:MI AM')`,
  }[typeOf(column)];
  return `${position(column, text)} > 0 or strpos(${folded(shown)}, ${folded(quote(text))}) > 0`;
}

export function condition(filter, clock) {
  if (!filter) return 'true';
  if (!filter.op) {
    const parts = (filter.all ?? filter.any).map((part) => condition(part, clock));
    return `(${parts.join(filter.all ? ' and ' : ' or ') || 'true'})`;
  }
  const { column, op, value } = filter;
  const opposite = {
    'is-not': 'is',
    'not-in': 'in',
    'not-blank': 'blank',
    'not-contains': 'contains',
  }[op];
  if (opposite) return `(${condition({ ...filter, op: opposite }, clock)} is not true)`;
  if (op === 'blank' || value === null) return `(${column} is null)`;
  if (op === 'within') return within(column, bounds(filter.range, clock));
  if (op === 'falls-on')
    return `(${place(column, filter.cycle)} = any ('{${filter.places}}'::int[]))`;
  if (op === 'contains') return `(${position(column, value)} > 0)`;
  if (op === 'starts-with') return `(${position(column, value)} = 1)`;
  if (op === 'in') {
    const options = filter.values.map((it) => condition({ column, op: 'is', value: it }, clock));
    return `(${options.join(' or ') || 'false'})`;
  }
  const exactly = typeOf(column) === 'text' ? ' collate "C"' : '';
  return `(${column}${exactly} ${SIGNS[op]} ${quote(value)})`;
}

export function measureType({ op, column }) {
  return ['min', 'max', 'latest'].includes(op) ? typeOf(column) : 'number';
}

export function aggregate({ op, column, by, per, percent = 50, where, filter }, clock) {
  const only = (call, ...conditions) =>
    `(${call} filter (where ${[condition(filter, clock), ...conditions].join(' and ')}))`;
  switch (op) {
    case 'count':
      return only('count(*)');
    case 'distinct':
      return only(`count(distinct ${column})`);
    case 'mean':
      return quotient(only(`sum(${column})`), only(`count(${column})`));
    case 'median':
    case 'percentile':
      // This is for floats only, and no answer here has nine decimals.
      return `round(${only(`percentile_cont(${percent / 100}) within group (order by ${column})`)}::numeric, 9)`;
    case 'share':
      return `${only('count(*)', condition(where, clock))}::float8 / nullif(${only('count(*)')}, 0)`;
    case 'ratio':
      return quotient(only(`sum(${column})`), only(`sum(${per})`));
    case 'latest': {
      const order = by ? `${ordering(by, typeOf(by), true)}, id desc` : 'id desc';
      const filled = `${column} is not null and ${by ?? 'id'} is not null`;
      return `${only(`array_agg(${column} order by ${order})`, filled)}[1]`;
    }
    default:
      return only(`${op}(${column})`);
  }
}
