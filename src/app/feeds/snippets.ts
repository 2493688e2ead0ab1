import { isStored, type Column, type ColumnType } from '../../model/column.ts';
import type { Dataset } from '../../model/dataset.ts';
import { FEED_PATH } from '../../model/feed.ts';
import type { Cell } from '../../model/row.ts';

export interface SnippetInput {
  /** The backend's address. */
  url: string;
  key: string;
  dataset: Pick<Dataset, 'columns'>;
  now: Date;
}

type Row = [name: string, value: Cell][];

const FIRST_COLUMNS: Pick<Column, 'name' | 'type'>[] = [
  { name: 'time', type: 'datetime' },
  { name: 'name', type: 'text' },
  { name: 'value', type: 'number' },
];

function exampleRow({ dataset, now }: SnippetInput): Row {
  const examples: Record<ColumnType, Cell> = {
    text: 'example',
    number: 42,
    boolean: true,
    date: now.toISOString().slice(0, 10),
    datetime: now.toISOString().replace(/\.\d+/, ''),
  };
  const stored = dataset.columns.filter(isStored);
  return (stored.length > 0 ? stored : FIRST_COLUMNS).map(({ name, type }) => [
    name,
    examples[type],
  ]);
}

/** Column names are people's text, and stay text in each language. */
const shellWord = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;
const json = (value: Cell): string => JSON.stringify(value);
const python = (value: Cell): string => (value === true ? 'True' : json(value));
// Written plainly, this name would set the object's prototype.
const propertyName = (name: string): string =>
  name === '__proto__' ? `[${json(name)}]` : json(name);

function curl(input: SnippetInput): string {
  const members = exampleRow(input).map(([name, value]) => `${json(name)}: ${json(value)}`);
  return `curl ${shellWord(input.url + FEED_PATH)} \\
  -H ${shellWord(`Authorization: Bearer ${input.key}`)} \\
  -H 'Content-Type: application/json' \\
  -d ${shellWord(`[{${members.join(', ')}}]`)}`;
}

function javascript(input: SnippetInput): string {
  const members = exampleRow(input).map(([name, value]) => `${propertyName(name)}: ${json(value)}`);
  return `const rows = [{ ${members.join(', ')} }];

const response = await fetch(${json(input.url + FEED_PATH)}, {
  method: "POST",
  headers: {
    "Authorization": ${json(`Bearer ${input.key}`)},
    "Content-Type": "application/json",
  },
  body: JSON.stringify(rows),
});
const answer = await response.json();
if (!response.ok) throw new Error(answer.message);
console.log(answer);`;
}

function pythonScript(input: SnippetInput): string {
  const members = exampleRow(input).map(([name, value]) => `${json(name)}: ${python(value)}`);
  return `import json, sys, urllib.error, urllib.request

rows = [{${members.join(', ')}}]

request = urllib.request.Request(
    ${json(input.url + FEED_PATH)},
    data=json.dumps(rows).encode(),
    headers={
        "Authorization": ${json(`Bearer ${input.key}`)},
        "Content-Type": "application/json",
    },
)
try:
    print(json.load(urllib.request.urlopen(request)))
except urllib.error.HTTPError as error:
    sys.exit(json.load(error)["message"])`;
}

function watchedFile({ url, key }: SnippetInput): string {
  return `tallywall push data.csv --watch \\
  --url ${shellWord(url)} \\
  --key ${shellWord(key)}`;
}

export const SNIPPETS = {
  curl: { label: 'curl', write: curl },
  javascript: { label: 'JavaScript', write: javascript },
  python: { label: 'Python', write: pythonScript },
  file: { label: 'Watched file', write: watchedFile },
};

export type SnippetKind = keyof typeof SNIPPETS;
