/** As shipped, PGlite never asks the system to put a commit on the disk, and hangs if it is full. */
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
  stream_ops: {
    fsync?: (stream: EmscriptenStream) => number;
    write: (stream: EmscriptenStream, ...rest: unknown[]) => number;
  };
}

const WASI_IO_ERROR = 29;

/** `-F` turns fsync off, and `fdatasync`, the default method, does nothing in this build. */
export const DURABLE_START_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  '--fsync=on',
  '--wal_sync_method=fsync',
];

export function connectDisk(pglite: PGlite): void {
  const { NODEFS } = pglite.Module as unknown as { NODEFS: NodeFileSystem };
  connectFsync(NODEFS);
  reportRefusedWrites(NODEFS);
}

function reportRefusedWrites(NODEFS: NodeFileSystem): void {
  const { write } = NODEFS.stream_ops;
  NODEFS.stream_ops.write = (stream, ...rest) => {
    try {
      return write(stream, ...rest);
    } catch (error) {
      const file = NODEFS.realPath(stream.node);
      log.error({ file }, 'The disk refused a write. Is it full?');
      // PostgreSQL cannot go on without its log. The supervisor starts it again once it can.
      if (file.includes('pg_wal')) process.exit(1);
      throw error;
    }
  };
}

function connectFsync(NODEFS: NodeFileSystem): void {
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
