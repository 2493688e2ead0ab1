import { FormatError } from './errors.ts';
import { FORMATS } from './list.ts';
import { FORMAT_IDS, type FormatId } from './options.ts';
import type { Chunks, ExportContent } from './types.ts';

export const EXPORT_FORMATS = FORMAT_IDS.filter((id) => FORMATS[id].loadWriter);

/** The file, a piece at a time. Throws a `FormatError` if the format cannot hold the data. */
async function* exportChunks(format: FormatId, content: ExportContent): Chunks {
  const { label, loadWriter } = FORMATS[format];
  if (!loadWriter) {
    const problem = `${label} can be read but not written.`;
    throw new FormatError({ code: 'unsupported', problem, advice: 'Export CSV or JSON instead.' });
  }
  yield* (await loadWriter()).write(content);
}

export async function exportBlob(format: FormatId, content: ExportContent): Promise<Blob> {
  // A browser can move blobs to disk, which it cannot do with arrays.
  const parts: Blob[] = [];
  for await (const chunk of exportChunks(format, content)) parts.push(new Blob([chunk]));
  return new Blob(parts, { type: FORMATS[format].mediaType });
}
