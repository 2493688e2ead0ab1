/**
 * A lock on a data folder is a listening socket inside it. The system closes the socket however
 * its process ends, so a lock is never stale and no time-out or process id has to be trusted.
 */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs/promises';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';
import lockfile from 'proper-lockfile';
import { codeOf } from './errors.ts';

export type LockName = 'server' | 'database';

const LONGEST_SOCKET_PATH = 100;

async function withAddress<T>(
  root: string,
  name: LockName,
  act: (address: string) => Promise<T>,
): Promise<T> {
  const file = `${name}.sock`;
  if (process.platform === 'win32') {
    const id = createHash('sha256').update(root.toLowerCase()).digest('hex');
    return act(`\\\\.\\pipe\\tallywall-${id}-${file}`);
  }
  const direct = path.join(root, file);
  if (Buffer.byteLength(direct) <= LONGEST_SOCKET_PATH) return act(direct);

  const detour = await fs.mkdtemp(path.join(os.tmpdir(), 'tw-'));
  try {
    await fs.symlink(root, path.join(detour, 'd'));
    return await act(path.join(detour, 'd', file));
  } finally {
    await fs.rm(detour, { recursive: true });
  }
}

/** Connects to the process that holds the lock, if one does. */
export async function reachHolder(root: string, name: LockName): Promise<net.Socket | undefined> {
  try {
    return await withAddress(root, name, async (address) => {
      const socket = net.connect(address);
      await once(socket, 'connect');
      return socket;
    });
  } catch (error) {
    if (['ENOENT', 'ECONNREFUSED', 'ECONNRESET'].includes(codeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Makes `server` the lock's holder until it closes. False if another process holds it. */
export async function takeLock(root: string, name: LockName, server: net.Server): Promise<boolean> {
  const file = path.join(root, `${name}.sock`);
  // Two processes that find the same dead socket must not both replace it.
  const endTurn = await lockfile.lock(file, {
    realpath: false,
    stale: 5000,
    retries: { retries: 100, factor: 1, minTimeout: 100 },
  });
  try {
    const holder = await reachHolder(root, name);
    if (holder) {
      holder.destroy();
      return false;
    }
    await fs.rm(file, { force: true });
    await withAddress(root, name, (address) => once(server.listen(address), 'listening'));
    return true;
  } finally {
    await endTurn();
  }
}
