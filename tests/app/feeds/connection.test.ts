import { expect, test } from 'vitest';
import { connectionOf } from '../../../src/app/feeds/connection.ts';

const used = { id: 'used', used_at: '2026-01-01' };
const unused = { id: 'unused', used_at: null };
const taken = { key_id: 'used', status: 200 };
const refused = { key_id: 'used', status: 422 };
const revoked = { key_id: 'revoked', status: 200 };

test.each([
  ['no-key', [], [], false],
  ['waiting', [unused], [], false],
  ['connected', [used], [taken, refused], false],
  ['late', [used], [taken], true],
  ['refused', [used], [refused, taken], false],
  ['revoked', [], [revoked], false],
  ['waiting', [unused], [revoked], false],
  ['refused', [used], [revoked, refused], false],
])('a feed is %s (%#)', (state, keys, requests, isLate) => {
  expect(connectionOf({ keys, requests }, isLate).state).toBe(state);
});
