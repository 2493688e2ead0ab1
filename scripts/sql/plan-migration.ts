import type { Session } from '../../src/server/database/database.ts';
import { messageOf } from '../../src/server/errors.ts';
import { type Catalogue, type Difference, differences, readCatalogue } from './catalogue.ts';
import type { ByHand } from './migration-file.ts';
import type { Statement } from './schema-files.ts';
import type { Schemas } from './schemas.ts';
import { StatementRunner } from './statement-runner.ts';

/** The kinds that hold no data, and so may be dropped and created again. */
const DROPPABLE = ['function', 'view', 'trigger', 'policy', 'index', 'type'];
const REPLACEABLE = /^create (?:or replace )?(?=function|view|trigger)/i;

const generated = (code: string): Statement => ({ place: code, comment: '', code: `${code};` });

/** Drops what is gone or cannot be replaced where it stands, each after whatever uses it. */
function drops(present: Catalogue, wanted: Catalogue): Statement[] {
  const doomed = new Set<string>();
  const isDroppable = (key: string): boolean => DROPPABLE.includes(present.get(key)?.kind ?? '');
  function doom(key: string): void {
    if (doomed.has(key)) return;
    present.get(key)?.dependents.filter(isDroppable).forEach(doom);
    if (isDroppable(key)) doomed.add(key);
  }
  for (const { key, shape } of present.values()) {
    if (!wanted.get(key)?.shape.startsWith(shape)) doom(key);
  }
  return [...doomed].map((key) => generated(`drop ${key}`));
}

/** The schemas' own text for all that is missing or out of date. */
function definitions(present: Catalogue, schemas: Schemas, done: Statement[]): Statement[] {
  return schemas.statements.flatMap((statement) => {
    const { key, code } = statement;
    if (!key || done.includes(statement)) return [];
    const existing = present.get(key);
    if (!existing || done.some((earlier) => earlier.key === key)) return [statement];
    const isOutdated = existing.definition !== schemas.catalogue.get(key)?.definition;
    return isOutdated && REPLACEABLE.test(code)
      ? [{ ...statement, code: code.replace(REPLACEABLE, 'create or replace ') }]
      : [];
  });
}

function grantsOnlyIn(catalogue: Catalogue, other: Catalogue): string[] {
  return [...catalogue.keys()].filter((key) => key.startsWith('grant ') && !other.has(key));
}

/** The differences that no generated statement can mend. */
function needingHands(present: Catalogue, wanted: Catalogue): Difference[] {
  const all = differences(present, wanted);
  const gainsOrLosesColumn = (table: string): boolean =>
    all.some((d) => d.key.startsWith(`column ${table}.`) && !(d.migrated && d.wanted));
  return all.filter(({ key, migrated }) => {
    const { kind, parent } = (present.get(key) ?? wanted.get(key))!;
    if (parent && !(present.has(parent) && wanted.has(parent))) return false;
    if (kind === 'order of columns in') return !gainsOrLosesColumn(key.slice(kind.length + 1));
    if (['table', 'type', 'schema'].includes(kind)) return migrated !== undefined;
    return parent !== null || kind === 'default privileges';
  });
}

export interface Plan {
  statements: Statement[];
  /** What the parts by hand have yet to do. */
  unwritten: Difference[];
  /** Why the plan stops short, if it does. */
  failure?: string;
}

/** Takes a migrated database to the schemas, by running each statement as it is decided on. */
export async function planMigration(
  session: Session,
  schemas: Schemas,
  byHand: ByHand,
): Promise<Plan> {
  const wanted = schemas.catalogue;
  const runner = new StatementRunner(session);
  let present = await readCatalogue(session);
  async function step(work: () => Promise<unknown>): Promise<void> {
    const before = runner.done.length;
    try {
      await work();
    } finally {
      if (runner.done.length > before) present = await readCatalogue(session);
    }
  }
  const runAll = (statements: Statement[], supply?: Statement[]): Promise<void> =>
    step(async () => {
      for (const statement of statements) await runner.run(statement, supply);
    });

  let failure: string | undefined;
  try {
    // What a table still uses cannot go until the part by hand has run, so drops are tried twice.
    await step(async () => {
      for (const drop of drops(present, wanted)) await runner.attempt(drop);
    });
    const missing = schemas.statements.filter(({ key }) => key && !present.has(key));
    await runAll([byHand.tables], missing);
    await runAll(drops(present, wanted));
    await runAll(definitions(present, schemas, runner.done));
    const revoke = (grant: string): string =>
      grant.replace(/^grant (.*) to (\w+).*/, 'revoke $1 from $2');
    await runAll(grantsOnlyIn(present, wanted).map(revoke).map(generated));
    await runAll(grantsOnlyIn(wanted, present).map(generated));
    await runAll([byHand.rows]);
  } catch (error) {
    failure = messageOf(error);
  }
  return { statements: runner.done, unwritten: needingHands(present, wanted), failure };
}
