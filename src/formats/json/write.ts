import type { Cell } from '../../model/row.ts';
import { declarationOf } from '../declaration.ts';
import { encode } from '../bytes.ts';
import type { Chunks, ExportContent } from '../types.ts';

/** `{"columns": […], "rows": [{…}]}`: rows alone could not say that `"2024-03-09"` is text. */
export async function* write({ columns, batches }: ExportContent): Chunks {
  // Built as text, since an object would reorder names such as "2024" and swallow "__proto__".
  const keys = columns.map(({ name }) => `${JSON.stringify(name)}:`);
  const objectOf = (row: Cell[]): string =>
    `{${keys.map((key, index) => key + JSON.stringify(row[index] ?? null)).join(',')}}`;

  yield encode(`{"columns":[\n${columns.map(declarationOf).join(',\n')}\n],"rows":[`);
  let separator = '\n';
  for await (const rows of batches) {
    if (rows.length === 0) continue;
    yield encode(separator + rows.map(objectOf).join(',\n'));
    separator = ',\n';
  }
  yield encode('\n]}\n');
}
