import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** Forces a file, or a folder's list of names, onto the disk. */
export function flush(target: string): void {
  // Windows can neither open a folder nor flush a file that is open only for reading.
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(target, 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes `file` appear whole or not at all, also across a crash. `write` fills the draft. */
export async function writeAtomically(
  file: string,
  write: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${file}.${randomUUID()}.part`;
  try {
    await write(draft);
    flush(draft);
    await fs.promises.rename(draft, file);
    flush(path.dirname(file));
  } finally {
    await fs.promises.rm(draft, { force: true });
  }
}
