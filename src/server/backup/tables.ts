/** Rows travel in PostgreSQL's own text form, which loses nothing. A line holds a batch of them. */
import fs from 'node:fs/promises';
import type { Session } from '../database/database.ts';

export const DATA_SCHEMAS = ['auth', 'storage', 'public', 'private'];
const IN_DATA_SCHEMAS = `in (${DATA_SCHEMAS.map((name) => `'${name}'`).join(', ')})`;

const BATCH_CHARACTERS = 4_000_000;
const BATCH_ROWS = 10_000;

export interface DatabaseTable {
  /** Qualified and quoted. */
  name: string;
  /** Those that can be written, quoted and separated by commas. */
  columns: string;
}

export async function listTables(session: Session): Promise<DatabaseTable[]> {
  const { rows } = await session.query<DatabaseTable>(`
    select format('%I.%I', nspname, relname) as name,
      string_agg(quote_ident(attname), ', ' order by attnum) as columns
    from pg_class
    join pg_namespace on pg_namespace.oid = relnamespace
    join pg_attribute on attrelid = pg_class.oid
    where nspname ${IN_DATA_SCHEMAS} and relkind = 'r'
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by 1 order by 1`);
  return rows;
}

export async function listSequences(session: Session): Promise<{ name: string; value: string }[]> {
  const { rows } = await session.query<{ name: string; value: string }>(`
    select format('%I.%I', schemaname, sequencename) as name, last_value::text as value
    from pg_sequences where schemaname ${IN_DATA_SCHEMAS} and last_value is not null`);
  return rows;
}

/** Returns the number of rows written. Call inside a transaction. */
export async function dumpTable(
  session: Session,
  { name }: DatabaseTable,
  file: string,
): Promise<number> {
  const output = await fs.open(file, 'w');
  let total = 0;
  try {
    await session.script(
      `declare dump no scroll cursor for select (whole.*)::text as text from ${name} as whole`,
    );
    for (let size = 10; ;) {
      const { rows } = await session.query<{ text: string }>(`fetch ${size} from dump`);
      if (rows.length === 0) break;
      const line = JSON.stringify(rows.map((row) => row.text));
      await output.appendFile(`${line}\n`);
      total += rows.length;
      size = Math.min(
        BATCH_ROWS,
        4 * size,
        Math.ceil((rows.length * BATCH_CHARACTERS) / line.length),
      );
    }
    await session.script('close dump');
    return total;
  } finally {
    await output.close();
  }
}

/** Returns the number of rows read. */
export async function loadTable(
  session: Session,
  { name, columns }: DatabaseTable,
  file: string,
): Promise<number> {
  const sql = `
    insert into ${name} (${columns}) overriding system value
    select ${columns} from unnest(array(select json_array_elements_text($1::json)::${name}))`;
  let total = 0;
  for await (const line of (await fs.open(file)).readLines()) {
    total += (await session.query(sql, [line])).count;
  }
  return total;
}

/** Lets `load` fill the tables in any order, with no trigger firing. Keys are checked afterwards. */
export async function withoutConstraints(
  session: Session,
  tables: DatabaseTable[],
  load: () => Promise<void>,
): Promise<void> {
  const { rows: keys } = await session.query<{ drop: string; add: string }>(`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
    from pg_constraint where contype = 'f' and connamespace::regnamespace::text ${IN_DATA_SCHEMAS}`);
  const triggers = (verb: string): string[] =>
    tables.map(({ name }) => `alter table ${name} ${verb} trigger user`);

  await session.script([...keys.map((key) => key.drop), ...triggers('disable')].join(';'));
  await load();
  // A deferred check that is still pending would block the alterations.
  await session.script('set constraints all immediate');
  await session.script([...keys.map((key) => key.add), ...triggers('enable')].join(';'));
}
