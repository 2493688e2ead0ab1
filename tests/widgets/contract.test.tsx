import fc from 'fast-check';
import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, test } from 'vitest';
import { exportWidget } from '../../src/widgets/exports.ts';
import { columnsUsedBy, readWidget } from '../../src/widgets/read-widget.ts';
import { SPECS, WIDGET_KINDS } from '../../src/widgets/specs.ts';
import { newWidget } from '../../src/widgets/starter/new-widget.ts';
import { preloadView, WidgetView } from '../../src/widgets/views.ts';
import { orders, runWidget } from '../support/widgets.ts';

const { columns, rows } = orders;
const stored = (kind, config) => ({ kind, config, title: '', dataset_id: 'd', file_id: 'f' });
const columnIdsIn = (value) => new Set(JSON.stringify(value).match(/(?<=")c\d+(?=")/g));

async function render(widget) {
  await preloadView(widget.kind);
  return renderToStaticMarkup(
    <WidgetView {...runWidget(widget, orders)} mode="app" imageUrl="/a.png" />,
  );
}

describe.each(WIDGET_KINDS)('%s', (kind) => {
  const spec = SPECS[kind];
  const draft = newWidget(kind, columns, rows);

  test('starts with settings that the engine answers and that survive storage', () => {
    const { config } = runWidget(JSON.parse(JSON.stringify(draft)), orders);
    expect(spec.title(config, columns)).toBe(draft.title);
    expect(draft.w).toBeGreaterThanOrEqual(spec.minSize.w);
    expect(draft.h).toBeGreaterThanOrEqual(spec.minSize.h);
  });

  test('renders without suspending once preloaded', async () => {
    expect(await render(draft)).toMatch(/^<(div|img|link)/);
  });

  test('reads any config without throwing, and its repair works', () => {
    const keys = fc.constantFrom(...Object.keys(spec.schema.shape));
    fc.assert(
      fc.property(
        fc.oneof(fc.dictionary(keys, fc.jsonValue({ maxDepth: 2 })), fc.jsonValue()),
        (config) => {
          const { problem } = readWidget(stored(kind, config), columns);
          const repaired = readWidget(
            stored(kind, Object.assign({}, config, problem?.repair)),
            columns,
          );
          expect(repaired.problem?.cause).not.toBe('bad-config');
        },
      ),
      { seed: 4, numRuns: 60 },
    );
  });
});

describe.each(WIDGET_KINDS.filter((kind) => SPECS[kind].needs === 'dataset'))(
  '%s with data',
  (kind) => {
    const draft = newWidget(kind, columns, rows);
    const config = {
      ...draft.config,
      filter: { column: 'c4', op: 'gt', value: 0 },
      dateColumn: 'c1',
    };

    test('names every column that it queries, and notices when one is removed', () => {
      const { spec, config: read } = runWidget({ kind, config }, orders);
      const used = columnsUsedBy({ kind, config });
      expect(used).toEqual(
        expect.arrayContaining([...columnIdsIn(spec.queries(read, columns, {}))]),
      );
      for (const id of used) {
        const checked = readWidget(
          stored(kind, config),
          columns.filter((column) => column.id !== id),
        );
        expect(checked).toMatchObject({ widget: { kind }, problem: { cause: 'missing-column' } });
      }
    });

    test("obeys the board's filter and range, unless it has a range of its own", () => {
      const scope = {
        filter: { column: 'c2', op: 'is', value: 'East' },
        range: { kind: 'this', unit: 'month' },
      };
      const count = (own) =>
        runWidget({ kind, config: { ...config, ...own } }, orders, scope).results.main.rowCount;
      expect(count({})).toBe(1);
      expect(count({ range: { kind: 'this', unit: 'year' } })).toBe(2);
    });

    test('exports rows as wide as their header', () => {
      const data = runWidget(draft, orders);
      const { columns: header, rows } = exportWidget(data.kind, data);
      expect(new Set(rows.map((row) => row.length))).toEqual(new Set([header.length]));
    });
  },
);

test.each([
  ['unknown-kind', stored('constructor', {}), columns],
  ['newer-version', stored('bar', { version: 99 }), columns],
  ['no-dataset', stored('bar', {}), undefined],
  ['no-dates', stored('number', { range: { kind: 'this', unit: 'day' } }), columns.slice(1)],
  ['unfinished', stored('bar', { groupBy: null }), columns],
  ['no-image', { ...stored('image', {}), file_id: null }, undefined],
])('describes the problem %s', (cause, widget, known) => {
  expect(readWidget(widget, known).problem.cause).toBe(cause);
});

test('a repair clears only the unreadable settings', () => {
  const { widget, problem } = readWidget(stored('bar', { groupBy: 'c2', top: 'many' }), columns);
  expect(problem.repair).toEqual({ top: null });
  expect(widget.config.groupBy).toBe('c2');
});

test('a number says in words how it compares and where it stands', async () => {
  const config = {
    measure: { op: 'sum', column: 'c3' },
    range: { kind: 'this', unit: 'month' },
    compare: true,
    badAt: 200,
  };
  const html = await render({ kind: 'number', config });
  for (const text of [
    '$180',
    'Too low',
    'aria-label="Up"',
    '350%',
    'vs up to the same day last month',
  ])
    expect(html).toContain(text);
});

test('text shows HTML as text, runs no script link and fetches no image', async () => {
  const markdown =
    '**Bold** <script>alert(1)</script> [link](javascript:alert(1)) ![alt](/pixel.png)\n\n<iframe src="/x"></iframe>';
  const html = await render({ kind: 'text', config: { markdown } });
  expect(html).toContain('<strong>Bold</strong> &lt;script&gt;');
  expect(html).not.toMatch(/<script|<iframe|<img|javascript:/);
});
