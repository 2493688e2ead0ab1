import { metricQuestion } from '../../client/boards/question.ts';
import { footingOf } from '../../client/boards/footing.ts';
import type { Client } from '../../client/client.ts';
import { latenessOf } from '../../client/datasets/lateness.ts';
import { liveDataset, type LiveDataset } from '../../client/datasets/live-dataset.ts';
import type { NumberFormat } from '../../model/column.ts';
import { formatCount } from '../../model/format.ts';
import { isAdditive } from '../../model/measure.ts';
import type { SummaryQuery } from '../../model/query.ts';
import { MAX_MARKS } from '../../model/result.ts';
import type { Cell, Cells } from '../../model/row.ts';
import type { RecordingJob } from '../../model/schedule.ts';
import { Timeline } from '../../model/timeline.ts';
import { MINUTE } from '../../model/zone.ts';
import { findColumn } from '../../widgets/labels/columns.ts';
import { dayOf } from '../../widgets/labels/format-bucket.ts';
import { measureDisplay } from '../../widgets/questions/measure.ts';
import { nameGroups } from '../../widgets/results/groups.ts';
import { described } from '../data-age.ts';
import { untilCurrent } from '../current.ts';
import { shortened } from '../destinations/text.ts';
import type { JobContext } from '../job-context.ts';

/** Any later, and the rows are no longer those of the period's end. */
const GRACE_MS = 10 * MINUTE;
const LONGEST_GROUP = 200;

type Outcome =
  { recording: { rows: Cells[]; format?: NumberFormat; addsUp: boolean } } | { problem: string };

/** Records a metric for the period that has just ended, or the first time for the one that is running. */
export async function recordHistory(
  { client, lease }: JobContext,
  job: RecordingJob,
): Promise<void> {
  const turn = { lease, tracker: job.id, turn: job.turn };
  if (job.turn > 0 && client.host.now() - job.dueAt > GRACE_MS) {
    const problem = 'The runner was not there when the period ended.';
    return client.request('record_history', { ...turn, problem });
  }
  const live = liveDataset(client, job.dataset);
  const release = live.state.subscribe(() => {});
  const outcome = await measure(client, live, job).finally(release);
  await client.request('record_history', { ...turn, ...outcome });
}

async function measure(client: Client, live: LiveDataset, job: RecordingJob): Promise<Outcome> {
  await untilCurrent(client, [job.dataset]);
  const columns = live.columns.peek();
  if (!columns) return { problem: 'The dataset was deleted.' };
  const { question, problem } = metricQuestion(
    job.dataset,
    job.metric,
    columns,
    live.metrics.peek(),
  );
  if (problem) return { problem: problem.message };

  const clock = client.readClock();
  const { datasets, doubt } = footingOf(client, question, undefined);
  const late = described(client, datasets).find((it) => latenessOf(it, clock.now, clock.timeZone));
  if (late)
    return { problem: `“${late.name}” was late, so its rows were not those of the period.` };
  if (doubt) return { problem: doubt.detail };

  // A range such as "today" must be taken before it rolls over.
  const moment = job.turn === 0 ? clock.now : job.dueAt - 1;
  const groupBy = job.groupBy ? [{ column: job.groupBy }] : [];
  const query = { ...(question.queries.main as SummaryQuery), groupBy };
  const result = await live.query(query, moment);
  if (result.kind === 'problem') return { problem: result.message };
  const [measured] = query.measures;
  const { type, format } = measureDisplay(measured!, columns);
  if (type !== 'number') return { problem: 'Only a metric that gives a number can be recorded.' };
  if (result.reduced) return { problem: `There are more than ${formatCount(MAX_MARKS, 'group')}.` };

  const addsUp = isAdditive(measured!);
  const ofNoRows = addsUp || measured!.op === 'distinct' ? 0 : null;
  const start = new Timeline(clock).floor(moment, job.every);
  const c1 = job.every === 'hour' ? new Date(start).toISOString() : dayOf(start, clock.timeZone);
  if (!job.groupBy)
    return { recording: { rows: [{ c1, c2: result.totals[0] ?? ofNoRows }], format, addsUp } };

  const values = new Map<Cell, Cell>();
  for (const group of nameGroups(result.marks, findColumn(columns, job.groupBy), clock.timeZone)) {
    const name = typeof group.key === 'number' ? String(group.key) : group.label;
    const label = shortened(name.trim() ? name : `“${name}”`, LONGEST_GROUP);
    if (values.has(label)) return { problem: `Two groups would both be called “${label}”.` };
    values.set(label, group.values[0] ?? ofNoRows);
  }
  for (const group of job.groups) {
    if (!values.has(group) && values.size < 2 * MAX_MARKS) values.set(group, ofNoRows);
  }
  return { recording: { rows: [...values].map(([c3, c2]) => ({ c1, c2, c3 })), format, addsUp } };
}
