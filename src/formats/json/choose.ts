import { LIMITS } from '../../model/limits.ts';
import { nameKey } from '../names.ts';
import type { ReadOptions } from '../options.ts';
import type { JsonRecord } from './records.ts';
import { isList } from './rows.ts';
import { leavesOf, ROWS, type InnerTable, type Leaf } from './shapes.ts';

/** What an answer says about itself, rather than about any row. */
const ENVELOPE =
  /^(?:[_@$].*|count|total.*|.*(?:count|total)|num_?(?:found|results)|.*(?:page|pages|paging|pagination|cursor|token)|page_?\w+|next.*|prev.*|has_?\w+|limit|offset|skip|size|start.?at|max_?results|status|ok|success|done|code|message|errors?|warnings|meta(?:.?data)?|info|links|included|object|kind|type|version|api_?version|url|self|took|request.*|trace.*|generat.*|exported.*|source|query)$/i;
const PARTS = /lines$|line_?items$|^(?:tags|labels|attachments|addresses|discounts|taxes)$/i;
const IDENTITY =
  /^(?:id|uuid|order|invoice|ticket|number|ref|reference|created_?at)$|^(?:order|invoice|ticket)_?(?:id|no|number)$/i;
const PERIOD = /year|quarter|month|week|time|date/i;
/** Beside other fields, a map of fewer characters is a part of the record. */
const LONG_MAP = 500;

/** The object's own fields on the way to a table: those that are not about the answer. */
function fieldsAround(record: JsonRecord, { path, form }: InnerTable): Map<string, Leaf> {
  const fields = new Map<string, Leaf>();
  for (const leaf of leavesOf(record)) {
    const parting = leaf.path.findIndex((key, at) => key !== path[at]);
    const key = leaf.path[parting];
    if (key === undefined || isList(leaf.value)) continue;
    const isInside = form === 'keyed' && parting === path.length;
    const isMoney = /total/i.test(key) && typeof leaf.value === 'number' && leaf.value % 1 !== 0;
    if (!isInside && (isMoney || !ENVELOPE.test(key))) fields.set(key, leaf);
  }
  return fields;
}

/**
 * Whether an object is there to carry a table, rather than being a record with parts. It goes by the
 * other fields, so that a body with a longer or a shorter list is read in the same way.
 */
function carries(record: JsonRecord, table: InnerTable): boolean {
  const { form, isLikely, path, size } = table;
  const name = path.at(-1) ?? '';
  if (table.names || (isLikely && (ROWS.test(name) || size > LIMITS.cellCharacters))) return true;
  const fields = fieldsAround(record, table);
  if (fields.size === 0) return isLikely || form === 'columns';
  if (!isLikely || PARTS.test(name)) return false;
  const hasIdentity = [...fields.keys()].some((key) => IDENTITY.test(key));
  if (name === 'items') return !hasIdentity || fields.size === 1;
  if (form === 'columns') return !hasIdentity;
  const hasAmount = [...fields].some(
    ([key, leaf]) =>
      typeof leaf.value === 'number' && leaf.path.at(-1) === key && !PERIOD.test(key),
  );
  const isRecord = hasIdentity || fields.size > 4 || (hasAmount && fields.size > 1);
  return !isRecord && size > (form === 'keyed' ? LONG_MAP : 0);
}

function rank({ path, form, size }: InnerTable): number {
  const name = path.at(-1) ?? '';
  if (form === 'described') return 3;
  if (ROWS.test(name) || name === 'items') return 2;
  return path.some((key) => ENVELOPE.test(key)) ? -1 : Number(size > 0 || form === 'columns');
}

/**
 * The table that is a lone object's rows, or none if the object is itself a row. A dataset's columns
 * settle it where they can.
 */
export function chooseTable(
  record: JsonRecord,
  tables: InnerTable[],
  known: ReadOptions['known'] = [],
): InnerTable | undefined {
  const ranked = tables.toSorted((a, b) => rank(b) - rank(a) || b.size - a.size);
  const usual = ranked
    .slice(0, 20)
    .find((it) => (rank(it) >= 0 || it.size > 0) && carries(record, it));
  const names = new Set(known.map(({ name }) => nameKey(name)));
  const matches = (keys: string[]): number => keys.filter((key) => names.has(nameKey(key))).length;

  // A wrapper's `count` is not the rows' column of that name.
  const ownKeys = record.keys.filter(
    (key, at) => !usual || !ENVELOPE.test(key) || isList(record.values[at]),
  );
  const isWrapper =
    usual &&
    (usual.names !== undefined || ROWS.test(usual.path.at(-1) ?? '')) &&
    (usual.size === 0 || matches(usual.keys) > 0) &&
    matches([usual.name]) === 0;
  const readings = [
    ...(usual ? [{ table: usual, score: matches(usual.keys) }] : []),
    { table: undefined, score: isWrapper ? 0 : matches(ownKeys) },
    ...ranked.map((table) => ({ table, score: matches(table.keys) })),
  ];
  return readings.toSorted((a, b) => b.score - a.score)[0]?.table;
}
