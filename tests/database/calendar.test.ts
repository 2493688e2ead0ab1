import { afterAll, expect, test } from 'vitest';
import { startServer } from '../support/server.ts';
import { call, foundTeam } from '../support/team.ts';

const server = await startServer();
afterAll(() => server.stop());
const { owner, workspace } = await foundTeam(server);

const update = (args) => call(owner, 'update_calendar', { workspace, ...args });

test('each change leaves the rest of the calendar alone', async () => {
  await update({ fiscal_year_start: 4, add_holidays: ['2026-12-26', '2026-12-25'] });
  await update({ working_days: [7, 1, 1], add_holidays: ['2026-12-25', '2026-01-01'] });
  await update({ remove_holidays: ['2026-12-26'] });
  const { data } = await owner.from('workspaces').select().single();
  expect(data).toMatchObject({
    fiscal_year_start: 4,
    working_days: [1, 7],
    holidays: ['2026-01-01', '2026-12-25'],
  });
});

test('a locale stays until it is emptied', async () => {
  const stored = async () => (await owner.from('workspaces').select().single()).data.locale;
  await update({ locale: 'de-DE' });
  await update({ fiscal_year_start: 1 });
  expect(await stored()).toBe('de-DE');
  await update({ locale: '' });
  expect(await stored()).toBeNull();
});

test.each([
  [{ locale: 'German' }, 'such as en-GB'],
  [{ fiscal_year_start: 13 }, 'from 1 (January) to 12'],
  [{ working_days: [] }, 'at least one working day'],
  [{ working_days: [0] }, 'at least one working day'],
  [{ add_holidays: ['infinity'] }, 'must be a date'],
])('%j is refused', (args, message) => expect(update(args)).rejects.toThrow(message));
