// A throwaway PostgreSQL cluster on a free port of loopback.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

const DEBIAN_RELEASES = '/usr/lib/postgresql';

function program(name) {
  const releases = fs.existsSync(DEBIAN_RELEASES) ? fs.readdirSync(DEBIAN_RELEASES) : [];
  const files = releases.map((release) => path.join(DEBIAN_RELEASES, release, 'bin', name));
  return files.findLast((file) => fs.existsSync(file)) ?? name;
}

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid() !== 0) return { uid: process.getuid(), gid: process.getgid() };
  const id = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort() {
  const probe = net.createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

export async function startCluster({ fsync = false } = {}) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tallywall-postgres-'));
  const [data, port, { uid, gid }] = [path.join(folder, 'data'), await freePort(), account()];
  fs.chownSync(folder, uid, gid);
  const run = (name, ...args) =>
    execFileSync(program(name), ['-D', data, ...args], { uid, gid, cwd: folder, stdio: 'pipe' });

  const options = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c fsync=${fsync} -c max_connections=300`;
  const start = () => run('pg_ctl', '-w', '-l', path.join(folder, 'log'), '-o', options, 'start');
  const stop = (mode = 'fast') => run('pg_ctl', '-w', '-m', mode, 'stop');
  run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync');
  start();

  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    stop,
    remove() {
      if (fs.existsSync(path.join(data, 'postmaster.pid'))) stop('immediate');
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}
