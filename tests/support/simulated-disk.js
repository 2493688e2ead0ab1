// Makes a folder that holds SIZE_FILE act as a disk of that size, in a process that imports this
// with `?installed`. It covers the calls by which PGlite and the backups write.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';

export const SIZE_FILE = 'simulated-size';

const sizeOf = (file) => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;
const capacityOf = (disk) => Number(fs.readFileSync(path.join(disk, SIZE_FILE), 'utf8'));

function usedBy(folder) {
  let bytes = 0;
  try {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      bytes += (entry.isDirectory() ? usedBy : sizeOf)(path.join(folder, entry.name));
    }
  } catch (error) {
    const wasJustRemoved = error.code === 'ENOENT';
    if (!wasJustRemoved) throw error;
  }
  return bytes;
}

export const roomOn = (disk) => Math.max(0, capacityOf(disk) - usedBy(disk));

function diskOf(file) {
  if (fs.existsSync(path.join(file, SIZE_FILE))) return file;
  return file === path.dirname(file) ? undefined : diskOf(path.dirname(file));
}

function growTo(file, bytes) {
  const growth = typeof file === 'string' ? bytes - sizeOf(file) : 0;
  const disk = growth > 0 && diskOf(file);
  if (!disk || growth <= roomOn(disk)) return;
  throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' });
}

function install() {
  const { openSync, writeSync } = fs;
  const { copyFile, statfs, writeFile } = fs.promises;
  const opened = new Map();
  fs.openSync = (file, ...rest) => {
    const descriptor = openSync(file, ...rest);
    opened.set(descriptor, file);
    return descriptor;
  };
  fs.writeSync = (descriptor, data, ...rest) => {
    const [, length = data.length, position = 0] = rest;
    growTo(opened.get(descriptor), position + length);
    return writeSync(descriptor, data, ...rest);
  };
  fs.promises.writeFile = async (file, data, ...rest) => {
    try {
      growTo(file, data.length);
    } catch (error) {
      await writeFile(file, data.slice(0, sizeOf(file) + roomOn(diskOf(file))), ...rest);
      throw error;
    }
    return writeFile(file, data, ...rest);
  };
  fs.promises.copyFile = async (from, to, ...rest) => {
    growTo(to, sizeOf(from));
    return copyFile(from, to, ...rest);
  };
  fs.promises.statfs = async (file) => {
    const disk = diskOf(file);
    return disk ? { bsize: 1, blocks: capacityOf(disk), bavail: roomOn(disk) } : statfs(file);
  };
  syncBuiltinESMExports();
}

if (import.meta.url.endsWith('?installed')) install();
