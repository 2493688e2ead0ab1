/** The same rows through the same server and database, with the functions of bare.sql. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from '../../support/cli.ts';
import type { SignedIn, TestServer } from '../../support/server.ts';
import { cellsOf } from '../../support/team.ts';
import { timed } from './measure.ts';
import { orderBatches, type Totals } from './orders.ts';

export function migrationsWithBare() {
  const folder = path.join(ROOT, '.bench/migrations');
  fs.rmSync(folder, { recursive: true, force: true });
  fs.cpSync(path.join(ROOT, 'supabase/migrations'), folder, { recursive: true });
  const bare = path.join(ROOT, 'tests/bench/support/bare.sql');
  fs.copyFileSync(bare, path.join(folder, '99990101000000_bare.sql'));
  return folder;
}

export type BareCall = (name: string, body: string) => Promise<string>;

/** Plain `fetch`, so that not even the client library is on the reference's clock. */
export function bareCaller({ url, key }: TestServer, { token }: SignedIn): BareCall {
  const headers = {
    apikey: key,
    authorization: `Bearer ${token}`,
    'content-type': 'application/json',
  };
  return async (name, body) => {
    const response = await fetch(`${url}/rest/v1/rpc/${name}`, { method: 'POST', headers, body });
    const answer = await response.text();
    assert(response.ok, answer);
    return answer;
  };
}

/** Only the calls are timed: each body is ready beforehand. */
export async function bareWrite(call: BareCall, rows: number) {
  let after = 0;
  const bodies: string[] = [];
  for (const batch of orderBatches(rows)) {
    bodies.push(JSON.stringify({ after, rows: batch.map(cellsOf) }));
    after += batch.length;
  }
  return timed(async () => {
    for (const body of bodies) await call('bare_write', body);
  });
}

export async function bareRead(call: BareCall, expected: Totals) {
  const read: Totals = { rows: 0, cents: 0 };
  const ms = await timed(async () => {
    while (read.rows < expected.rows) {
      const page = JSON.parse(await call('bare_read', JSON.stringify({ after: read.rows })));
      read.rows += page.length;
      for (const cells of page) read.cents += Math.round(cells.c6 * 100);
    }
  });
  assert.deepEqual(read, { rows: expected.rows, cents: expected.cents });
  return ms;
}
