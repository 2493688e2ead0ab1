/** How values cross between JavaScript and SQL, by type id: the same on both databases. */

interface ValueType {
  parse: (text: string) => unknown;
  serialize: (value: unknown) => string;
}

const bigint: ValueType = {
  parse: (text) => (Number.isSafeInteger(Number(text)) ? Number(text) : BigInt(text)),
  serialize: String,
};

const numeric: ValueType = {
  parse: (text) => (String(Number(text)) === text ? Number(text) : text),
  serialize: String,
};

/** A string parameter is JSON text already. Lite's own setting would encode it a second time. */
const json: ValueType = {
  parse: (text): unknown => JSON.parse(text),
  serialize: (value) => (typeof value === 'string' ? value : JSON.stringify(value)),
};

/** ISO 8601, as PostgREST writes it. Sessions run in UTC. */
const time: ValueType = {
  parse: (text) => text.replace(' ', 'T').replace(/\+00$/, '+00:00'),
  serialize: (value) => (value instanceof Date ? value.toISOString() : String(value)),
};

export const VALUE_TYPES: [id: number, type: ValueType][] = [
  [20, bigint],
  [1700, numeric],
  [114, json],
  [3802, json],
  [1082, time],
  [1114, time],
  [1184, time],
];
