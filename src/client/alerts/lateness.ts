import { computed, type ReadonlySignal } from '@preact/signals-core';
import type { Dataset } from '../../model/dataset.ts';
import { formatDuration } from '../../model/format.ts';
import type { Source } from '../../model/source.ts';
import type { Client } from '../client.ts';
import { dueBy } from '../datasets/lateness.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import { computedByValue } from '../signals.ts';
import { tickingClock } from '../ticking-clock.ts';
import { unreadable, type Finding, type Reading } from './finding.ts';

const NOTHING_EXPECTED =
  'The dataset has no linked source, and nobody has said how often it is updated. Set “Expected updates” on its page.';

/** Whether a dataset, or each of its parts, is late or has a source that is failing. */
export function readLateness(
  client: Client,
  id: string,
  allSources: () => Iterable<Source>,
): ReadonlySignal<Reading | undefined> {
  const sources = computedByValue(() => [...allSources()].filter((it) => it.dataset_id === id));
  const clock = tickingClock(client);

  return computed(() => {
    const { dataset } = liveDataset(client, id).state.value;
    const now = Math.max(clock.value, client.host.now());
    if (!dataset) return undefined;
    if (dataset.cadence_seconds === null && sources.value.length === 0)
      return unreadable(NOTHING_EXPECTED, id);

    return { ...judgeLateness(dataset, sources.value, now), datasets: [id] };
  });
}

function judgeLateness(
  { name, parts, cadence_seconds: cadence, delivered_at, updated_at }: Dataset,
  sources: Source[],
  now: number,
): Pick<Reading, 'findings' | 'until'> {
  const expected = Object.entries(parts).filter(([, part]) => !part.is_paused);
  const deliveries: [part: string, at: string][] =
    Object.keys(parts).length > 0
      ? expected.map(([part, it]) => [part, it.delivered_at])
      : [['', delivered_at ?? updated_at]];
  const findings = new Map<string, Finding>();
  const subject = (part: string | null): string => (part ? `${part} in “${name}”` : `“${name}”`);
  // After an outage a source is overdue only until the runner has had its turn.
  const isAboutToCome = (part: string): boolean =>
    sources.some(
      (it) => (it.part ?? part) === part && !it.problem && Date.parse(it.next_pull_at) <= now,
    );

  for (const [part, at] of deliveries) {
    const isLate = now > dueBy(at, cadence) && !isAboutToCome(part);
    const text = isLate
      ? `${subject(part)} has had no update for ${formatDuration((now - Date.parse(at)) / 1000)}, and one is expected every ${formatDuration(cadence!)}.`
      : `${subject(part)} is up to date.`;
    const data = { part: part || undefined, delivered_at: at, limit: cadence };
    findings.set(part, { seen: isLate ? 'met' : 'ok', label: part, text, data });
  }
  for (const { part, problem } of sources) {
    if (!problem) continue;
    const text = `The source of ${subject(part)} is failing. ${problem}`;
    findings.set(part ?? '', { seen: 'met', label: part ?? '', text, data: { part, problem } });
  }
  const dues = deliveries.map(([, at]) => dueBy(at, cadence)).filter((due) => due >= now);
  return { findings, until: Math.min(...dues) };
}
