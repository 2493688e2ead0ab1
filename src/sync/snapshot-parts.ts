import type { StoredSnapshot } from '../model/snapshot.ts';
import { holdRecords } from './record-page.ts';
import { withRetries } from './retry.ts';
import type { Transport } from './transport.ts';

/** An Arrow IPC stream. */
export type SnapshotPart = Uint8Array<ArrayBuffer>;

const PARTS_AHEAD = 3;

/** The parts in order. The next few are fetched and unpacked while each is read. */
export async function* snapshotParts(
  transport: Transport,
  dataset: string,
  { id: snapshot, seq, parts }: StoredSnapshot,
  signal: AbortSignal,
): AsyncGenerator<SnapshotPart> {
  function request(part: number): Promise<SnapshotPart> {
    const args = { dataset, snapshot, part };
    const answer = withRetries(() => transport.download('read_snapshot_part', args), {
      signal,
    }).then(unpack);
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

async function unpack(answer: Uint8Array): Promise<SnapshotPart> {
  const packed = fromBase64(JSON.parse(new TextDecoder().decode(answer)) as string);
  const unpacked = new Response(packed).body!.pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  // Many times faster, where there is one.
  const builtIn = Uint8Array as { fromBase64?: typeof fromBase64 };
  if (builtIn.fromBase64) return builtIn.fromBase64(text);
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < binary.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}
