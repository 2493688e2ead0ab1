import * as z from 'zod/mini';
import { declaredColumnSchema, parseDeclaration } from '../declaration.ts';
import type { ParsedFile } from '../grid.ts';
import { uniqueNames } from '../names.ts';
import { firstRecord, readList, type JsonRecord, type List } from './records.ts';
import { isList, listText } from './rows.ts';

/** Something in a lone object that could be its rows. */
export interface InnerTable extends Pick<ParsedFile, 'names' | 'declared'> {
  /** Its path, by which it is chosen. */
  name: string;
  path: string[];
  /** `list` is a list of objects or of lists. The others are tables in another form. */
  form: 'list' | 'described' | 'columns' | 'keyed';
  /** False if it is more likely a part of one record. */
  isLikely: boolean;
  /** Its length in characters, or nothing if it is empty. */
  size: number;
  /** The keys of its first row. */
  keys: string[];
  read: (onRecord: (record: JsonRecord) => void) => void;
}

export interface Leaf {
  path: string[];
  value: JsonRecord['values'][number];
}

export const ROWS = /^(?:rows|data|results?|records|values?|entries|features|hits)$/i;

/** What a table's name is when it is the whole object. */
const TOP = '*';

export function leavesOf({ keys, paths, values }: JsonRecord): Leaf[] {
  return values.map((value, at) => ({ path: paths?.[at] ?? (keys[at] ?? '').split('.'), value }));
}

function groupBy(leaves: Leaf[], keyOf: (leaf: Leaf) => string): Map<string, Leaf[]> {
  const groups = new Map<string, Leaf[]>();
  for (const leaf of leaves) {
    if (!groups.get(keyOf(leaf))?.push(leaf)) groups.set(keyOf(leaf), [leaf]);
  }
  return groups;
}

function rowOf(within: JsonRecord, keys: string[], values: JsonRecord['values']): JsonRecord {
  return { ...within, kind: 'object', keys, values };
}

const DESCRIPTIONS = /^(?:col(?:umn)?s|column_?(?:names|headers)|fields|headers?|meta|schema)$/i;
const NAME_KEYS = ['name', 'text', 'label', 'title', 'field', 'id', 'key'];
const descriptionsSchema = z
  .array(z.union([z.string(), z.record(z.string(), z.unknown())]))
  .check(z.minLength(1));

/** The names in a list such as `columns`: our own export's, bare ones, or those of descriptions. */
function describedIn(text: string, list: List): Pick<ParsedFile, 'names' | 'declared'> | undefined {
  const written = listText(text, list);
  const columns = parseDeclaration(written, z.array(declaredColumnSchema).check(z.minLength(1)));
  if (columns) return { names: columns.map(({ name }) => name), declared: { columns } };
  const names = parseDeclaration(written, descriptionsSchema)?.map((column) =>
    typeof column === 'string' ? column : NAME_KEYS.map((key) => column[key]).find(Boolean),
  );
  return names?.every((name) => typeof name === 'string')
    ? { names: uniqueNames(names) }
    : undefined;
}

function listTables(text: string, leaves: Leaf[]): InnerTable[] {
  const lists = leaves.flatMap(({ path, value }) => (isList(value) ? { path, list: value } : []));
  const descriptions = lists.filter(({ path }) => DESCRIPTIONS.test(path.at(-1) ?? ''));
  const [description] = descriptions.flatMap((it) => {
    const described = lists.length > 1 && describedIn(text, it.list);
    return described ? { ...it, described } : [];
  });
  return lists.flatMap(({ path, list }): InnerTable | [] => {
    if (list.holds === 'value' || list === description?.list) return [];
    // Objects name their own columns, unless one of our exports says more of them.
    const isNamed = list.holds
      ? list.holds === 'array' || description?.path.join() === 'columns'
      : ROWS.test(path.at(-1) ?? '');
    const described = isNamed ? description?.described : undefined;
    const first = firstRecord(text, list);
    const header =
      first?.kind === 'array' ? first.values.filter((it) => typeof it === 'string') : first?.keys;
    return {
      ...described,
      name: path.join('.'),
      path,
      form: described && list.holds ? 'described' : 'list',
      isLikely: true,
      size: list.holds ? list.end - list.offset : 0,
      keys: described?.names ?? header ?? [],
      read: (onRecord) => readList(text, list, onRecord),
    };
  });
}

/** Beside other fields, shorter lists are as likely tags or coordinates. */
const LONG_COLUMN = 5;

/** `{"day": […], "visits": […]}`: lists of values, of one length, under one parent. */
function columnTables(text: string, record: JsonRecord, leaves: Leaf[]): InnerTable[] {
  const families = groupBy(leaves, ({ path }) => path.slice(0, -1).join('.'));
  return [...families].flatMap(([name, family]): InnerTable | [] => {
    const lists = family.flatMap(({ path, value }) =>
      isList(value) && (value.holds ?? 'value') === 'value' ? { path, list: value } : [],
    );
    const [first] = lists;
    if (!first || lists.length < 2) return [];
    const columns = lists.map(({ list }) => {
      const cells: JsonRecord['values'] = [];
      // Inside another list, it is one record, and keeps its nulls.
      readList(
        `[${text.slice(list.offset, list.end)}]`,
        { line: list.line, offset: 0, end: Infinity },
        ({ values }) => {
          for (const value of values)
            cells.push(
              isList(value)
                ? {
                    ...value,
                    offset: value.offset + list.offset - 1,
                    end: value.end + list.offset - 1,
                  }
                : value,
            );
        },
      );
      return cells;
    });
    const length = columns[0]?.length ?? 0;
    if (columns.some((cells) => cells.length !== length)) return [];
    const keys = lists.map(({ path }) => path.at(-1) ?? '');
    return {
      name: name || TOP,
      path: first.path.slice(0, -1),
      form: 'columns',
      isLikely: length >= LONG_COLUMN || lists.length === family.length,
      size: length && lists.reduce((sum, { list }) => sum + list.end - list.offset, 0),
      keys,
      read(onRecord) {
        for (let at = 0; at < length; at++)
          onRecord(
            rowOf(
              record,
              keys,
              columns.map((cells) => cells[at]),
            ),
          );
      },
    };
  });
}

/** `2025-05-01`, `s1` or `-Nx3`, rather than `billing` or `line1`. */
function areIds(keys: string[]): boolean {
  return keys.every(
    (key) => /\d|@|^-|^[A-Z]{2,5}$/.test(key) && !/^(?:line|address|player|team)_?\d$/i.test(key),
  );
}

/** `{"s1": {…}, "s2": {…}}`: like objects under their ids, or as pandas has it, under their columns. */
function keyedTable(record: JsonRecord, path: string[], family: Leaf[]): InnerTable | [] {
  const depth = path.length;
  if (family.some((leaf) => leaf.path.length < depth + 2)) return [];
  const keyOf = (leaf: Leaf): string => leaf.path[depth] ?? '';
  const fieldOf = (leaf: Leaf): string => leaf.path.slice(depth + 1).join('.');
  const [byKey, byField] = [groupBy(family, keyOf), groupBy(family, fieldOf)];
  const shared = [...byField.values()].filter((it) => it.length * 2 > byKey.size).flat();
  // `{"north": {"rows": […]}, "south": {"rows": […]}}` has tables in it, and is not one.
  const holdsTables = family.some(
    ({ path, value }) => isList(value) && ROWS.test(path.at(-1) ?? ''),
  );
  if (shared.length * 2 <= family.length || holdsTables) return [];

  const fields = [...byField.keys()];
  const isByColumn = !areIds([...byKey.keys()]) && fields.every((it) => /^\d[\d:TZ.-]*$/.test(it));
  const [rows, columnOf] = isByColumn ? [byField, keyOf] : [byKey, fieldOf];
  const isEchoed = [...rows].every(([key, cells]) =>
    cells.some(({ value }) => !isList(value) && String(value) === key),
  );
  const isCounted = isByColumn && fields.every((it, at) => it === String(at));
  const keyName = byField.has('key') || byKey.has('key') ? 'key (2)' : 'key';
  const recordOf = ([key, cells]: [string, Leaf[]]): JsonRecord => {
    const all = [
      ...(isEchoed || isCounted ? [] : [[keyName, key] as const]),
      ...cells.map((it) => [columnOf(it), it.value] as const),
    ];
    return rowOf(
      record,
      all.map(([name]) => name),
      all.map(([, value]) => value),
    );
  };
  const [first] = rows;
  const isLone = rows.size === 1;
  return {
    name: path.join('.') || TOP,
    path,
    form: 'keyed',
    isLikely:
      isEchoed ||
      isCounted ||
      (!isLone && (isByColumn || rows.size > 2 || areIds([...rows.keys()]))),
    size: family.reduce((sum, leaf) => sum + fieldOf(leaf).length + 10, 0),
    keys: first ? recordOf(first).keys : [],
    read(onRecord) {
      for (const row of rows) onRecord(recordOf(row));
    },
  };
}

/** `{"tables": [{"columns": …, "rows": …}]}` has its table one list further in. */
function soleDescribed(text: string, outer: InnerTable): InnerTable {
  if (outer.form !== 'list' || !outer.keys.some((key) => DESCRIPTIONS.test(key))) return outer;
  const records: JsonRecord[] = [];
  outer.read((record) => records.length < 2 && records.push(record));
  const inner = records.length === 1 ? describedTable(text, records[0]!) : undefined;
  return inner ? { ...inner, name: outer.name, path: outer.path } : outer;
}

export function describedTable(text: string, record: JsonRecord): InnerTable | undefined {
  return listTables(text, leavesOf(record)).find(({ form }) => form === 'described');
}

const KEYED_DEPTH = 3;

function keyedTables(record: JsonRecord, path: string[], family: Leaf[]): InnerTable[] {
  const here = [keyedTable(record, path, family)].flat();
  if (here[0]?.isLikely || path.length === KEYED_DEPTH) return here;
  const nested = family.filter((leaf) => leaf.path.length > path.length + 2);
  const keyOf = (leaf: Leaf): string => leaf.path[path.length] ?? '';
  const parents = new Set(nested.map(keyOf));
  const children = [...groupBy(family, keyOf)].filter(([key]) => parents.has(key));
  return [
    ...here,
    ...children.flatMap(([key, leaves]) => keyedTables(record, [...path, key], leaves)),
  ];
}

export function tablesIn(text: string, record: JsonRecord): InnerTable[] {
  const leaves = leavesOf(record);
  const keyed = keyedTables(record, [], leaves);
  // The lists inside keyed rows are their cells.
  const maps = keyed.filter(({ isLikely }) => isLikely).map(({ path }) => path);
  const outside = leaves.filter(
    (leaf) => !maps.some((path) => path.every((key, at) => leaf.path[at] === key)),
  );
  const lists = listTables(text, outside).map((table) => soleDescribed(text, table));
  return [...lists, ...columnTables(text, record, outside), ...keyed];
}
