import { coverageQueries } from '../../src/client/boards/coverage.ts';
import { finishResults } from '../../src/client/boards/widget-state.ts';
import { DatasetEngine } from '../../src/engine/dataset-engine.ts';
import { readWidget } from '../../src/widgets/read-widget.ts';

export const calendar = { timeZone: 'Europe/Berlin', weekStart: 1 };
/** Exactly a third of the way through June in Berlin. */
export const clock = { ...calendar, now: Date.parse('2026-06-10T22:00:00Z') };

/** Columns as `[name, type, format?]`, which get the ids c1, c2, …, and rows as arrays. */
export function datasetOf(specs, records) {
  const columns = specs.map(([name, type, format], index) => ({
    id: `c${index + 1}`,
    name,
    type,
    format,
  }));
  const rows = records.map((record, index) => [
    index + 1,
    Object.fromEntries(record.flatMap((cell, at) => (cell === null ? [] : [[`c${at + 1}`, cell]]))),
  ]);
  const engine = new DatasetEngine(columns);
  engine.apply({ put: rows });
  return { columns, rows, engine };
}

/** Reads a widget and answers its queries with the real engine, as a board does. */
export function runWidget({ kind, config }, { columns, engine }, scope = {}, now = clock.now) {
  const { widget, problem } = readWidget(
    { kind, config, title: '', dataset_id: 'dataset', file_id: 'file' },
    columns,
  );
  if (problem) throw new Error(`${kind}: ${problem.message}`);
  const question = {
    ...widget,
    columns,
    queries: widget.spec.queries(widget.config, columns, scope),
  };
  const queries = Object.entries({ ...question.queries, ...coverageQueries(question) });
  const answers = Object.fromEntries(
    queries.map(([name, query]) => [name, engine.query(query, { ...clock, now })]),
  );
  const failed = Object.values(answers).find((result) => result.kind === 'problem');
  if (failed) throw new Error(`${kind}: ${failed.message}`);
  const results = finishResults(question, answers, { ...clock, now });
  return { ...widget, columns, results, scope, boardRange: scope.range, calendar };
}

export const orders = datasetOf(
  [
    ['Day', 'date'],
    ['Region', 'text'],
    ['Revenue', 'number', { style: 'currency' }],
    ['Units', 'number'],
  ],
  [
    ['2026-05-02', 'East', 40, 1],
    ['2026-06-01', 'East', 100, 2],
    ['2026-06-02', 'West', 0, 1],
    ['2026-06-04', 'West', 50, 5],
    ['2026-06-04', 'North', 20, 1],
    ['2026-06-05', null, 10, 3],
  ],
);
