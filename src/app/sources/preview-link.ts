import { atom } from 'jotai';
import type { Source, SourcePreview } from '../../model/source.ts';
import { Sleeper } from '../../sync/retry.ts';
import { workspaceIdAtom } from '../accounts/workspace-atoms.ts';
import { openReview, queueReview } from '../imports/arrivals.ts';
import { client } from '../state/client.ts';
import { store } from '../state/store.ts';
import { USUAL_INTERVAL, type LinkFields } from './sources.ts';

const POLL_MS = 300;

interface Destination {
  source?: Source;
  datasetId?: string;
}

/** Has the runner fetch a link, and opens the usual preview on what it got. Throws why it could not. */
export async function previewLink(
  fields: LinkFields,
  { source, datasetId = source?.dataset_id }: Destination,
  signal: AbortSignal,
): Promise<void> {
  const asked = { workspace: store.get(workspaceIdAtom), source: { ...fields, id: source?.id } };
  const { id: preview } = await client.request('preview_source', asked, { signal });
  const read = (chunk: number): Promise<SourcePreview> =>
    client.request('read_source_preview', { preview, chunk }, { signal });

  let first = await read(0);
  while (first.chunks === undefined) {
    if (first.problem) throw new Error(first.problem);
    await new Sleeper().sleep(POLL_MS);
    first = await read(0);
  }
  const parts: Uint8Array<ArrayBuffer>[] = [];
  for (let chunk = 0; chunk < first.chunks; chunk++) {
    parts.push(bytesOf((chunk === 0 ? first : await read(chunk)).base64!));
  }
  signal.throwIfAborted();

  const everyAtom = atom(source?.every_seconds ?? USUAL_INTERVAL);
  const link = { fields, source, fingerprint: first.fingerprint!, everyAtom };
  const file = new File(parts, first.name!);
  queueReview(() => openReview([file], { nearby: [], chosen: datasetId, link }));
}

function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}
