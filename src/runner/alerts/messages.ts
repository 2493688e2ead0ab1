import type { Reading } from '../../client/alerts/finding.ts';
import type { Client } from '../../client/client.ts';
import type { Alert, AlertEventType } from '../../model/alert.ts';
import { formatCount, formatNumber } from '../../model/format.ts';
import type { Message } from '../../model/message.ts';
import { describeAge, described } from '../data-age.ts';
import { oneLine } from '../destinations/text.ts';
import type { News } from './check.ts';

const PREFIXES: Record<AlertEventType, string> = {
  'alert.fired': 'Alert: ',
  'alert.recovered': 'Recovered: ',
  'alert.no_data': 'No data: ',
  'alert.broken': 'Cannot be checked: ',
  'alert.mended': 'Working again: ',
};

function isOfRows({ rule }: Alert, { type }: News): boolean {
  return rule.when === 'row' && type === 'alert.fired';
}

export function linesOf(alert: Alert, news: News): string[] {
  const { findings, count } = news;
  const more = count - findings.length;
  return [
    ...(isOfRows(alert, news) && count > 1 ? [`${formatCount(count, 'row')} arrived.`] : []),
    ...findings.map(({ text }) => oneLine(text)),
    ...(more > 0 ? [`And ${formatNumber(more)} more.`] : []),
  ];
}

export function messageOf(client: Client, alert: Alert, news: News, reading: Reading): Message {
  const { id, name, rule, dataset_id: dataset, board_id: board } = alert;
  const { type, findings, count } = news;
  const datasets = described(client, reading.datasets);
  const isCelebration = type === 'alert.fired' && (rule.celebrates ?? rule.when === 'reached');
  const listed = findings.map(({ data }) => data);
  const isOfWhole = findings.length === 1 && !findings[0]!.label;
  const found = isOfRows(alert, news)
    ? { count, rows: listed }
    : isOfWhole
      ? listed[0]
      : { count, groups: listed };
  return {
    type,
    title: isCelebration ? name : PREFIXES[type] + name,
    lines: [...linesOf(alert, news), ...(reading.doubt ? [reading.doubt] : [])],
    age: describeAge(client, datasets),
    path: board && type !== 'alert.broken' ? `/boards/${board}` : `/datasets/${dataset}?alerts`,
    isCelebration,
    data: {
      ...found,
      alert: { id, name },
      dataset: { id: dataset, name: datasets[0]?.name, updated_at: datasets[0]?.updated_at },
    },
  };
}
