import { draftWidget } from '../../src/widgets/specs.ts';
import { call, type Team } from '../../tests/support/team.ts';
import { createBoard } from './boards.ts';

const REGIONS = ['North', 'South', 'East', 'West'];
const REPS = ['Amara', 'Bjorn', 'Chen', 'Dalia', 'Emeka', 'Freya', 'Goran', 'Hana'];
const STAGES = ['Lead', 'Qualified', 'Proposal', 'Negotiation', 'Won', 'Lost'];
const PRIORITIES = ['Low', 'Medium', 'High', 'Urgent'];
const COLUMNS = {
  opened_at: 'datetime',
  Region: 'text',
  Rep: 'text',
  Stage: 'text',
  Priority: 'text',
  Amount: 'number',
  on_time: 'boolean',
  Margin: 'number',
};

/** Deals on every working day from 1 January to 31 August 2026, more of them around midday. */
export function galleryDeals() {
  let seed = 7;
  const below = (range: number) => (seed = (seed * 48_271) % 2_147_483_647) % range;
  const rows = [];
  for (let day = 0; day < 243; day++) {
    const date = new Date(Date.UTC(2026, 0, 1 + day));
    const weekday = date.getUTCDay();
    for (let count = weekday % 6 === 0 ? 0 : 9 + below(5) - weekday; count > 0; count--) {
      const rep = below(8);
      date.setUTCHours(8 + below(5) + below(6), below(60));
      rows.push([
        date.toISOString(),
        REGIONS[rep % 4],
        REPS[rep],
        STAGES[Math.min(below(6), below(9))],
        PRIORITIES[Math.min(below(4), below(6))],
        200 + 10 * (below(150) + below(150) + below(Math.ceil(day / 2) + 1)),
        below(100) < 80 + day / 20,
        below(500) - 100 * rep,
      ]);
    }
  }
  return rows;
}

/** A dataset of deals, and boards that between them have every view of it. */
export async function createGallery(team: Team, rows = galleryDeals()) {
  const dataset = await team.createDataset('Deals', COLUMNS, { rows });
  const money = { style: 'currency', currency: '$', decimals: 0 };
  const changes = ['c6', 'c8'].map((id) => ({ id, format: money }));
  await call(team.owner, 'change_columns', { dataset, changes });
  const { data } = await team.owner.from('datasets').select('columns').eq('id', dataset).single();
  const widget = (kind, [x, y, w, h]: number[], { title, ...config }: Record<string, unknown>) => {
    const draft = draftWidget(kind, config, data!.columns);
    return { ...draft, title: title ?? draft.title, x, y, w, h, dataset_id: dataset };
  };
  const measure = { op: 'sum', column: 'c6' };
  const margin = { op: 'sum', column: 'c8' };
  const onTime = { op: 'share', where: { column: 'c7', op: 'is', value: true } };
  const august = { kind: 'between', from: '2026-08-01', to: '2026-08-31' };
  const urgent = { column: 'c5', op: 'is', value: 'Urgent' };

  // prettier-ignore
  const overview = await createBoard(team, 'Sales floor', [
    widget('number', [0, 0, 3, 3], { measure, sparkline: true }),
    widget('number', [3, 0, 3, 3], { measure: onTime, badAt: 0.9, sparkline: true }),
    widget('number', [6, 0, 3, 3], { title: 'Urgent deals', filter: urgent, direction: 'lower', goodAt: 100, badAt: 900 }),
    widget('progress', [9, 0, 3, 3], { measure, goal: 4_000_000 }),
    widget('bar', [0, 3, 7, 6], { measures: [measure, onTime], groupBy: 'c1', unit: 'month' }),
    widget('funnel', [7, 3, 5, 6], { groupBy: 'c4', passed: true }),
    widget('pivot', [0, 9, 7, 6], { groupBy: 'c1', unit: 'weekday', splitBy: 'c1', splitUnit: 'hour-of-day', heat: true, totals: false }),
    widget('line', [7, 9, 5, 6], { title: 'Amount by quarter', measures: [measure], groupBy: 'c1', unit: 'quarter' }),
  ]);
  // prettier-ignore
  const detail = await createBoard(team, 'Analysis', [
    widget('pivot', [0, 0, 8, 9], { measure, groupBy: 'c2', thenBy: 'c3', splitBy: 'c1', splitUnit: 'quarter' }),
    widget('progress', [8, 0, 4, 4], { title: 'Gauge', measure, goal: 4_000_000, style: 'gauge' }),
    widget('bar', [8, 4, 4, 5], { groupBy: 'c5' }),
    widget('bar', [0, 9, 6, 6], { groupBy: 'c6', bin: 'auto' }),
    widget('line', [6, 9, 6, 6], { title: 'August', measures: [measure], groupBy: 'c1', unit: 'day', range: august, references: [{ value: 15_000, label: 'Break-even' }] }),
    widget('table', [0, 15, 6, 6], { title: 'Largest deals', columns: ['c1', 'c3', 'c5', 'c6'], sort: { column: 'c6', descending: true }, topRows: 6, highlights: [{ field: 'c5', op: 'is', value: 'High', status: 'warning', wholeRow: true }] }),
    widget('pivot', [6, 15, 6, 6], { measure: margin, groupBy: 'c3', splitBy: 'c5', heat: true }),
    widget('area', [0, 21, 6, 6], { title: 'By week', groupBy: 'c1', unit: 'week', splitBy: 'c5', stacked: true }),
    widget('bar', [6, 21, 6, 6], { measures: [margin, onTime], groupBy: 'c3' }),
    widget('line', [0, 27, 6, 7], { title: 'Three units', measures: [measure, onTime, { op: 'count' }], groupBy: 'c1', unit: 'month' }),
    widget('bar', [6, 27, 6, 7], { title: 'Bounded', measures: [measure], groupBy: 'c1', unit: 'quarter', axisMin: 500_000, axisMax: 1_150_000, goal: 1_050_000 }),
    widget('donut', [0, 34, 4, 6], { groupBy: 'c5' }),
    widget('leaderboard', [4, 34, 4, 6], { measure: margin, groupBy: 'c3' }),
    widget('scatter', [8, 34, 4, 6], { x: 'c6', y: 'c8', splitBy: 'c5' }),
  ]);
  return { dataset, overview, detail };
}
