import { spawnSync } from 'node:child_process';
import type { Migration } from '../../src/server/database/migrations.ts';
import type { Statement } from './schema-files.ts';

/** The two parts of a migration that people write. Both survive its being generated again. */
export interface ByHand {
  tables: Statement;
  rows: Statement;
}

const HEADER =
  '-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".';
const OPENINGS = {
  tables: '-- By hand: changes to existing tables and enums.\n',
  rows: '-- By hand: changes to rows, and whatever needs the definitions above.\n',
};
const CLOSING = '-- End of the part by hand.';

export function partsByHand(sql = ''): ByHand {
  function part(name: keyof ByHand): Statement {
    const [, rest = CLOSING] = sql.split(OPENINGS[name]);
    const code = rest.slice(0, rest.indexOf(CLOSING) + CLOSING.length);
    return { place: `The part by hand for ${name}`, comment: OPENINGS[name], code };
  }
  const hasEveryMark =
    Object.values(OPENINGS).every((opening) => sql.includes(opening)) &&
    sql.split(CLOSING).length === 3;
  if (sql && !hasEveryMark) {
    throw new Error('The migration has lost a line that marks a part by hand. Put it back.');
  }
  return { tables: part('tables'), rows: part('rows') };
}

export const isBlank = ({ code }: Statement): boolean => code.trim() === CLOSING;

/** Runs of one-line statements, such as drops and grants, are kept together. */
export function migrationText(statements: Statement[]): string {
  const texts = [HEADER, ...statements.map(({ comment, code }) => comment + code)];
  const isTerse = (text = ''): boolean => /^(drop|grant|revoke) .*$/.test(text);
  const spaced = texts.map((text, i) =>
    isTerse(text) && isTerse(texts[i - 1]) ? text : `\n${text}`,
  );
  return `${spaced.join('\n').trim()}\n`;
}

export const fileNameOf = ({ version, name }: Migration): string => `${version}_${name}.sql`;

/** Whether the command wrote this migration, and it has yet to reach the main branch. */
export function isDraft(migration: Migration, folder: string): boolean {
  const isOn = (branch: string): boolean =>
    spawnSync('git', ['cat-file', '-e', `${branch}:./${fileNameOf(migration)}`], { cwd: folder })
      .status === 0;
  return migration.sql.startsWith(HEADER) && !['main', 'origin/main'].some(isOn);
}

/** A version later than those of `earlier`: the draft's own if it still is, or else the time. */
export function nextVersion(earlier: Migration[], draft: Migration | undefined): string {
  const last = Number(earlier.at(-1)?.version ?? 0);
  if (draft && Number(draft.version) > last) return draft.version;
  const now = Number(new Date().toISOString().replace(/\D/g, '').slice(0, 14));
  return String(Math.max(now, last + 1));
}
