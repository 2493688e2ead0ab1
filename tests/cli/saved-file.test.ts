import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { SavedFile } from '../../src/cli/push/saved-file.ts';
import { scratchFolder } from '../support/cli.ts';

const pause = vi.hoisted(() => vi.fn(async (_ms: number) => {}));
vi.mock('node:timers/promises', () => ({ setTimeout: pause }));

test('a save that stalls midway is not taken for the file', async () => {
  const folder = scratchFolder();
  const name = path.join(folder, 'stock.csv');
  const file = new SavedFile(name);
  fs.writeFileSync(name, 'Item,Count\npens,1\nink,2\n');
  await file.read();

  fs.writeFileSync(name, 'Item,Count\npens,10\nink,2');
  let stalledMs = 0;
  pause.mockImplementation(async (ms) => {
    const wasStalled = stalledMs < 3000;
    stalledMs += ms;
    if (wasStalled && stalledMs >= 3000) fs.appendFileSync(name, '0\n');
  });
  expect(String(await file.read())).toBe('Item,Count\npens,10\nink,20\n');
  fs.rmSync(folder, { recursive: true });
});
