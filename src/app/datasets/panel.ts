import type { Remedy } from '../../client/boards/doubt.ts';
import type { Column } from '../../model/column.ts';

/** A dialog or side panel of the dataset page. Without a column, `column`, `formula` and `lookup` add one. */
export type Panel =
  | { kind: 'cadence' | 'delete' | 'history' | 'connect' | 'key' | 'parts' | 'board' }
  | { kind: 'alerts' | 'source' | 'notes' | 'row' }
  | { kind: 'column' | 'formula' | 'lookup'; column?: Column }
  | { kind: 'metrics'; metric?: string }
  | { kind: 'type' | 'values' | 'delete-column'; column: Column };

export type OpenPanel = (panel: Panel) => void;

/** The address that opens a dataset's page at the place where something can be mended. */
export function addressOf({ dataset, metric, lookup }: Remedy): string {
  const query = metric ? `?metric=${metric}` : lookup ? `?lookup=${lookup}` : '';
  return `/datasets/${dataset}${query}`;
}

/** The panel that an address asks for. */
export function panelIn(params: URLSearchParams, columns: Column[] | undefined): Panel | undefined {
  const kind = (['connect', 'alerts', 'source'] as const).find((it) => params.has(it));
  if (kind) return { kind };
  const metric = params.get('metric');
  if (metric && columns) return { kind: 'metrics', metric };
  const column = columns?.find(({ id, lookup }) => lookup && id === params.get('lookup'));
  return column && { kind: 'lookup', column };
}
