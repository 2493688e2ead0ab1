import type { StoredSnapshot } from '../model/snapshot.ts';
import { holdRecords } from './record-page.ts';
import { withRetries } from './retry.ts';
import type { Transport } from './transport.ts';

/** What `read_snapshot_part` answers, still as bytes. */
export type SnapshotPart = Uint8Array<ArrayBuffer>;

const PARTS_AHEAD = 3;

/** The parts in order. The next few are on their way while each is read. */
export async function* snapshotParts(
  transport: Transport,
  dataset: string,
  { id: snapshot, seq, parts }: StoredSnapshot,
  signal: AbortSignal,
): AsyncGenerator<SnapshotPart> {
  function request(part: number): Promise<SnapshotPart> {
    const args = { dataset, snapshot, part };
    const answer = withRetries(() => transport.download('read_snapshot_part', args), { signal });
    // A failure is raised where the part is awaited, if it ever is.
    answer.catch(() => {});
    return answer;
  }

  const coming: Promise<SnapshotPart>[] = [];
  const release = holdRecords(transport, { dataset, since: seq });
  try {
    for (let asked = 0; asked < parts || coming.length > 0;) {
      while (asked < parts && coming.length < PARTS_AHEAD) coming.push(request(asked++));
      yield await coming.shift()!;
    }
  } finally {
    release();
  }
}

/** The Arrow IPC stream in a part. */
export async function unpack(part: SnapshotPart): Promise<Uint8Array> {
  const binary = atob(JSON.parse(new TextDecoder().decode(part)) as string);
  const packed = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) packed[index] = binary.charCodeAt(index);
  const unpacked = new Response(packed).body!.pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}
