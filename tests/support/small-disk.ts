import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, type TestContext, vi } from 'vitest';
import { scratchFolder } from './cli.ts';
import { roomOn, SIZE_FILE } from './simulated-disk.js';

const SIMULATION = new URL('simulated-disk.js', import.meta.url).href;

/**
 * Mounts a tmpfs in a namespace, which takes no root and leaves nothing mounted after a killed test.
 * Other processes reach it as the working directory of the one that holds the namespace.
 */
async function mount(folder: string, bytes: number) {
  const asRoot = process.getuid?.() === 0 ? [] : ['--map-root-user'];
  const script = `mount -t tmpfs -o size=${bytes} tmpfs "$0" && cd "$0" && echo mounted && cat`;
  const holder = spawn('unshare', [...asRoot, '--mount', 'sh', '-c', script, folder]);
  const ended = once(holder, 'close').catch(() => {});
  onTestFinished(async () => {
    holder.stdin.destroy();
    await ended;
  });
  return Promise.race([
    once(holder.stdout, 'data').then(() => `/proc/${holder.pid}/cwd`),
    ended.then(() => undefined),
  ]);
}

/** A file system for the running test alone. Where none may be mounted, one is simulated. */
export async function smallDisk({ annotate }: TestContext, megabytes: number) {
  const [folder, bytes] = [scratchFolder(), megabytes * 1024 * 1024];
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const mounted = await mount(folder, bytes);
  if (!mounted) {
    await annotate('Mounting is not allowed here, so the disk is simulated.');
    fs.writeFileSync(path.join(folder, SIZE_FILE), String(bytes));
    vi.stubEnv('NODE_OPTIONS', `--import=${SIMULATION}?installed`);
    onTestFinished(() => void vi.unstubAllEnvs());
  }
  const root = mounted ?? folder;
  const ballast = path.join(root, 'ballast');
  return {
    root,
    fill() {
      if (!mounted) return fs.appendFileSync(ballast, Buffer.alloc(roomOn(root)));
      const { bavail, bsize } = fs.statfsSync(root);
      const tooMuch = Buffer.alloc((bavail + 1) * bsize);
      expect(() => fs.appendFileSync(ballast, tooMuch)).toThrow('ENOSPC');
    },
    makeRoom: () => fs.rmSync(ballast),
  };
}
