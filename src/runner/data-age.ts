import type { Client } from '../client/client.ts';
import { latenessOf } from '../client/datasets/lateness.ts';
import { liveDataset } from '../client/datasets/live-dataset.ts';
import type { Dataset } from '../model/dataset.ts';
import { formatDuration, formatTime } from '../model/format.ts';
import { MINUTE } from '../model/zone.ts';

/** Those of these datasets that are loaded. */
export function described(client: Client, ids: string[]): Dataset[] {
  return ids.flatMap((id) => liveDataset(client, id).state.peek().dataset ?? []);
}

/** "“Deals” was updated Mar 3, 09:15 CET, 2 h before this message." A late dataset is called so. */
export function describeAge(client: Client, datasets: Dataset[]): string {
  const { now, timeZone } = client.readClock();
  const sentences = datasets.map((dataset) => {
    const time = Date.parse(dataset.updated_at);
    const minutes = Math.floor((now - time) / MINUTE);
    const when = formatTime(time, {
      timeZone,
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: '2-digit',
      timeZoneName: 'short',
    });
    const ago = minutes < 1 ? 'just' : formatDuration(minutes * 60);
    const late = latenessOf(dataset, now, timeZone);
    const warning = late
      ? ` ${late.parts ? `Late: ${late.parts}` : 'It is late'}, with ${late.text}.`
      : '';
    return `“${dataset.name}” was updated ${when}, ${ago} before this message.${warning}`;
  });
  return sentences.join(' ');
}
