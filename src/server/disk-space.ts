import fs from 'node:fs/promises';
import { codeOf, OperatorError } from './errors.ts';

/** PostgreSQL grows its log by 16 MB at once, and stops if it cannot. */
const LEAST_ROOM_BYTES = 32 * 1024 * 1024;

/** Whether the disk that holds `directory` has too little room to go on writing. */
export async function isDiskFull(directory: string): Promise<boolean> {
  const disk = await fs.statfs(directory).catch(() => undefined);
  // Some network disks give no size at all.
  return disk !== undefined && disk.blocks > 0 && disk.bavail * disk.bsize < LEAST_ROOM_BYTES;
}

/** The system's, a quota's, or PostgreSQL's way of saying so. */
export function isOutOfRoom(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', '53100'].includes(codeOf(error) ?? '');
}

export function fullDiskError(directory: string): OperatorError {
  return new OperatorError(`The disk that holds ${directory} is full. Make room and try again.`);
}

/** Runs `work`, and names a full disk as the cause of its failure, which a crash seldom does. */
export async function namingFullDisk<T>(directory: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw isOutOfRoom(error) || (await isDiskFull(directory)) ? fullDiskError(directory) : error;
  }
}
