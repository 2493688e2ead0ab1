import { allOf, conditionsOf } from '../../model/filter.ts';
import { formatCount } from '../../model/format.ts';
import type { Client } from '../client.ts';
import { liveDataset } from '../datasets/live-dataset.ts';
import type { TargetPlan } from '../targets/plan.ts';
import type { Doubt } from './doubt.ts';
import { knownColumns, type Question } from './question.ts';
import { lookupsBehind } from './through-lookups.ts';

/** The datasets that a widget's numbers rest on, and any rows that a lookup among them cannot match. */
export function footingOf(
  client: Client,
  { datasetId, spec, config, scope, columns, queries }: Question,
  plan: TargetPlan | undefined,
): { datasets: string[]; doubt?: Doubt } {
  if (!datasetId) return { datasets: [] };
  const columnsOf = knownColumns(client);
  const { main } = queries;
  const { sheet, quotas } = plan ?? {};
  const own = [
    ...spec.usedColumns(config),
    ...conditionsOf(allOf(scope.filter)).map(({ column }) => column),
    ...(main?.kind === 'summary' && main.period ? [main.period.column] : []),
    ...(main?.kind === 'rows' && !config.columns ? columns.map(({ id }) => id) : []),
  ];
  const theirs = quotas
    ? [quotas.column, ...quotas.matched, ...(quotas.groupBy ? [quotas.groupBy] : [])]
    : [];
  const lookups = [
    ...lookupsBehind(datasetId, own, columnsOf),
    ...(sheet ? lookupsBehind(sheet.id, theirs, columnsOf) : []),
  ];

  const doubts = lookups.flatMap(({ dataset, column, source }): Doubt[] => {
    const rows = liveDataset(client, dataset).state.value.lookups?.[column]?.ambiguousRows;
    if (!rows) return [];
    const { name } = columnsOf(dataset).find(({ id }) => id === column)!;
    const sourceName = liveDataset(client, source).state.value.dataset?.name;
    const detail = `“${name}” is blank in ${formatCount(rows, 'row')}, for having several matches in “${sourceName}”.`;
    return [
      { note: 'Some rows have several matches', detail, remedy: { dataset, lookup: column } },
    ];
  });
  const sources = lookups.map(({ source }) => source);
  return {
    datasets: [...new Set([datasetId, ...(sheet ? [sheet.id] : []), ...sources])],
    doubt: doubts[0],
  };
}
