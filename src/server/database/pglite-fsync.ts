/** As shipped, PGlite never asks the system to put a commit on the disk. */
import fs from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { flush } from '../durable-files.ts';
import { log } from '../log.ts';

interface EmscriptenStream {
  /** Node's descriptor. A folder has none. */
  nfd?: number;
  node: unknown;
}

interface NodeFileSystem {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: EmscriptenStream) => number };
}

const WASI_IO_ERROR = 29;

/** `-F` turns fsync off, and `fdatasync`, the default method, does nothing in this build. */
export const DURABLE_START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  '--fsync=on',
  '--wal_sync_method=fsync',
];

export function connectFsync(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  NODEFS.stream_ops.fsync = (stream) => {
    try {
      if (stream.nfd === undefined) flush(NODEFS.realPath(stream.node));
      else fs.fsyncSync(stream.nfd);
      return 0;
    } catch (err) {
      log.error({ err }, 'The disk refused a write');
      return WASI_IO_ERROR;
    }
  };
}
