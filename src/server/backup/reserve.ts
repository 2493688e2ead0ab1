/**
 * Room that is kept for a full disk. To start, PostgreSQL may need a new 16 MB segment of its log,
 * and even reading makes it write a little, so without this no backup could be made.
 */
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import type { DataFolder } from '../data-folder.ts';
import { isDiskFull } from '../disk-space.ts';

const MB = 1024 * 1024;
const RESERVE_BYTES = 20 * MB;

/** Takes as much of the room as there is. Random bytes, because a disk may compress zeros away. */
export async function keepReserve(folder: DataFolder): Promise<void> {
  const kept = await fs.stat(folder.reserve).catch(() => undefined);
  if (kept?.size === RESERVE_BYTES) return;
  await fs.writeFile(folder.reserve, Buffer.alloc(RESERVE_BYTES, randomBytes(MB))).catch(() => {});
}

export async function releaseReserveIfNeeded(folder: DataFolder): Promise<void> {
  if (await isDiskFull(folder.root)) await fs.rm(folder.reserve, { force: true });
}
