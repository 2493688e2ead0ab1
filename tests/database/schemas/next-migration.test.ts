import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { writeNextMigration } from '../../../scripts/sql/next-migration.ts';
import { scratchFolder } from '../../support/cli.ts';
import { emptyDatabase } from './empty-database.ts';

const database = await emptyDatabase();
const sql = (text: string) => database.transaction((session) => session.script(text));

const SCHEMA = `
create schema app;
create type app.size as enum ('small', 'large');
create type app.pair as (a integer, b integer);
create function app.first_label() returns text language sql return 'new';
create table app.items (id integer primary key, label text default app.first_label(), size app.size);
create index items_by_label on app.items (label);
alter table app.items enable row level security;

create function app.twice(n integer) returns integer language sql immutable return n * 2;
grant execute on function app.twice to authenticated;
create function app.total(pair app.pair) returns bigint language sql return app.twice(pair.a) + pair.b;
create view app.listed as select id, label, app.twice(id) as doubled from app.items;
create view app.counted as select count(*) from app.listed;
grant select on app.listed, app.counted to authenticated;
create policy "Small ones show" on app.items for select to authenticated using (app.twice(id) < 10);
create function app.touch() returns trigger language plpgsql as $$ begin return new; end $$;
create trigger touch before insert on app.items for each row execute function app.touch();
`;
const ROWS = `insert into app.items values (1, 'one', 'small');`;

let folder: string;
const write = (file: string, text: string) => {
  fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
  fs.writeFileSync(path.join(folder, file), text);
};
const read = (file: string) => fs.readFileSync(path.resolve(folder, file), 'utf8');
const migrations = () => fs.readdirSync(path.join(folder, 'migrations'));

beforeEach(() => {
  folder = scratchFolder();
  write('schemas/app.sql', SCHEMA);
  write('migrations/1_first.sql', SCHEMA + ROWS);
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

function edit(from: string | RegExp, to: string) {
  const before = read('schemas/app.sql');
  expect(before).toMatch(from);
  write('schemas/app.sql', before.replace(from, to));
}
const add = (text: string) => write('schemas/feature/added.sql', text);

async function generate(options = {}) {
  await sql('drop schema if exists app cascade; truncate supabase_migrations.schema_migrations');
  return writeNextMigration(database, { folder, name: 'change', ...options });
}

/** The migration, which must leave no difference, without the lines that every one has. */
async function migration() {
  const { file, remaining, failure } = await generate();
  expect({ remaining, failure }).toEqual({ remaining: [], failure: undefined });
  return read(file!)
    .split('\n')
    .filter((line) => line && !/^-- (Written|By hand|End of)/.test(line));
}

/** Runs the command as a person would: once to get the file, and again after writing in it. */
async function migrationWith(tables: string, rows = '') {
  const { file } = await generate();
  const text = read(file!).replace('enums.\n', `$&${tables}\n`).replace('above.\n', `$&${rows}\n`);
  fs.writeFileSync(file!, text);
  return migration();
}

const starts = (lines: string[]) =>
  lines.map((line) => line.replace(/(\(| as | for |;).*/, '').trim());

describe('what is generated', () => {
  test('nothing, for a change of layout or comments', async () => {
    edit('create function app.twice', '-- Doubles.\ncreate   function app.twice');
    expect(await generate()).toEqual({ remaining: [] });
    expect(migrations()).toEqual(['1_first.sql']);
  });

  test('a changed function is replaced in place, as written, with its comment', async () => {
    const text = `-- Zwölf; “doubled”.\ncreate function app.twice(n integer) returns integer language sql immutable\nbegin atomic\n  select n + n; -- Quicker.\nend;`;
    edit(/create function app.twice.*/, `-- Not this: ü.\n\n${text}`);
    expect((await migration()).join('\n')).toBe(text.replace('create', 'create or replace'));
  });

  test('a changed setting counts as a change', async () => {
    edit('sql immutable', 'sql immutable set jit = off');
    expect(starts(await migration())).toEqual(['create or replace function app.twice']);
  });

  test.each([
    ['another argument', 'twice(n integer)', 'twice(n integer, unused text default null)'],
    ['a renamed argument', /\(n integer\)(.*)n \* 2/, '(m integer)$1m * 2'],
    ['another return type', '(n integer) returns integer', '(n integer) returns bigint'],
  ])('a function with %s is made anew, with its dependents and grants', async (_, from, to) => {
    edit(from, to);
    expect(starts(await migration())).toEqual([
      'drop function app.total',
      'drop policy "Small ones show" on app.items',
      'drop view app.counted',
      'drop view app.listed',
      'drop function app.twice',
      'create function app.twice',
      'create function app.total',
      'create view app.listed',
      'create view app.counted',
      'create policy "Small ones show" on app.items',
      'grant execute on function app.twice to authenticated',
      'grant select on app.counted to authenticated',
      'grant select on app.listed to authenticated',
    ]);
  });

  test('a view gains a last column in place, and is made anew for any other change of columns', async () => {
    edit('as doubled', 'as doubled, size');
    expect(starts(await migration())).toEqual(['create or replace view app.listed']);
    edit('select id, label,', 'select label, id,');
    expect(starts(await migration()).slice(0, 4)).toEqual([
      'drop view app.counted',
      'drop view app.listed',
      'create view app.listed',
      'create view app.counted',
    ]);
  });

  test('changed options, triggers, policies and indexes', async () => {
    edit('view app.counted', 'view app.counted with (security_invoker)');
    edit('before insert', 'before insert or update');
    edit('< 10', '< 20');
    edit('items (label)', 'items (label, id)');
    expect(starts(await migration())).toEqual([
      'drop index app.items_by_label',
      'drop policy "Small ones show" on app.items',
      'create index items_by_label on app.items',
      'create or replace view app.counted with',
      'create policy "Small ones show" on app.items',
      'create or replace trigger touch before insert or update on app.items',
    ]);
  });

  test('whatever was removed is dropped', async () => {
    edit(/create function app.touch[^]*/, '');
    edit(/create (type app.pair|function app.total).*/g, '');
    expect(await migration()).toEqual([
      'drop function app.total;',
      'drop trigger touch on app.items;',
      'drop function app.touch;',
      'drop type app.pair;',
    ]);
  });

  test('a changed composite type is made anew, with the functions that take it', async () => {
    edit('b integer', 'b integer, c text');
    expect(starts(await migration())).toEqual([
      'drop function app.total',
      'drop type app.pair',
      'create type app.pair',
      'create function app.total',
    ]);
  });

  test('privileges are granted and revoked, down to columns', async () => {
    edit('app.twice to authenticated', 'app.twice to anon');
    edit('select on app.listed, app.counted', 'select (id) on app.listed');
    add('revoke execute on function app.total from public');
    expect(await migration()).toEqual([
      'revoke execute on function app.total from public;',
      'revoke execute on function app.twice from authenticated;',
      'revoke select on app.counted from authenticated;',
      'revoke select on app.listed from authenticated;',
      'grant execute on function app.twice to anon;',
      'grant select (id) on app.listed to authenticated;',
    ]);
  });

  test('a new feature comes in an order that works, whatever the order of its files', async () => {
    write('schemas/a.sql', 'create view app.shown as select app.count_notes();');
    add(
      `
      grant select on app.notes to anon;
      create function app.count_notes() returns bigint language sql as 'select count(*) from app.notes';
      create table app.notes (item integer references app.items, mood app.mood, mark text default app.mark());
      alter table app.notes enable row level security;
      create function app.mark() returns text language sql return 'x';
      create type app.mood as enum ('good');`.replace(/\n +/g, '\n'),
    );
    expect(starts(await migration())).toEqual([
      'create type app.mood',
      'create function app.mark',
      'create table app.notes',
      'alter table app.notes enable row level security',
      'create function app.count_notes',
      'create view app.shown',
      'grant select on app.notes to anon',
    ]);
  });
});

describe('what is written by hand', () => {
  test('each difference of an existing table or enum is named, and nothing is generated', async () => {
    edit('size app.size)', `size app.size not null, note text check (note <> ''))`);
    edit(`'large'`, `'large', 'huge'`);
    edit('as doubled', 'as doubled, note');
    edit(/alter table.*/, '');
    const { file, remaining, failure } = await generate();
    expect(remaining).toEqual([
      { key: 'column app.items.note', wanted: 'text' },
      { key: 'column app.items.size', migrated: 'app.size', wanted: 'app.size not null' },
      { key: 'constraint items_note_check on app.items', wanted: `CHECK ((note <> ''::text))` },
      { key: 'table app.items', migrated: 'row level security', wanted: 'no row level security' },
      {
        key: 'type app.size',
        migrated: `enum ('small', 'large')`,
        wanted: `enum ('small', 'large', 'huge')`,
      },
    ]);
    expect(failure).toBe('app.sql:13: column "note" does not exist');
    expect(read(file!).replace(/--.*/g, '').trim()).toBe('');
  });

  test('a column is added before its users, and filled in after them', async () => {
    edit('size app.size)', 'size app.size, rank integer not null)');
    edit('as doubled', 'as doubled, rank');
    add('create function app.rank_of(id integer) returns integer language sql return id + 6;');
    await migrationWith(
      'alter table app.items add rank integer;',
      'update app.items set rank = app.rank_of(id); alter table app.items alter rank set not null;',
    );
    expect(await sql('select rank from app.listed')).toEqual([{ rank: 7 }]);
  });

  test('a column that is out of place is named', async () => {
    edit('(id integer primary key,', '(id integer primary key, note text,');
    write('migrations/2_note.sql', 'alter table app.items add note text');
    expect((await generate()).remaining).toEqual([
      {
        key: 'order of columns in app.items',
        migrated: 'id, label, size, note',
        wanted: 'id, note, label, size',
      },
    ]);
  });

  test('new types, tables and functions that it needs come before it', async () => {
    edit(
      'size app.size)',
      'size app.size, shelf app.side references app.shelves default app.usual())',
    );
    add(`create type app.side as enum ('left');
create table app.shelves (side app.side primary key);
alter table app.shelves enable row level security;
create function app.usual() returns app.side language sql return null::app.side;`);
    const lines = await migrationWith(
      'alter table app.items add shelf app.side references app.shelves default app.usual();',
    );
    expect(lines.slice(3)).toEqual([
      expect.stringContaining('add shelf'),
      'alter table app.shelves enable row level security;',
    ]);
  });

  test('the users of a column make way for a change of its type or name', async () => {
    edit('id integer primary key', 'id smallint primary key');
    edit(/\blabel\b/g, 'title');
    await migrationWith(
      'alter table app.items alter id type smallint; alter table app.items rename label to title;',
    );
    expect(await sql('select * from app.listed')).toEqual([{ id: 1, title: 'one', doubled: 2 }]);
  });

  test('what a table used is dropped once the table has let go of it', async () => {
    edit(' default app.first_label(), size app.size', '');
    edit(/create (type app.size|function app.first_label).*/g, '');
    const byHand = 'alter table app.items drop size, alter label drop default;';
    expect(await migrationWith(byHand)).toEqual([
      byHand,
      'drop function app.first_label;',
      'drop type app.size;',
    ]);
  });

  test('a table is never dropped unasked, and can be renamed', async () => {
    edit(/app\.items/g, 'app.things');
    expect((await generate()).remaining).toEqual([
      { key: 'table app.items', migrated: 'row level security' },
    ]);
    await migrationWith(`alter table app.items rename to things;
      alter table app.things rename constraint items_pkey to things_pkey;`);
    expect(await sql('select label from app.things')).toEqual([{ label: 'one' }]);
  });

  test('an enum gains a value in a migration of its own, before the one that uses it', async () => {
    edit(`'large'`, `'large', 'huge'`);
    add(`create view app.huge as select id from app.items where size = 'huge';`);
    const { file } = await generate({ name: 'huge', onlyByHand: true });
    fs.writeFileSync(
      file!,
      read(file!).replace('enums.\n', `$&alter type app.size add value 'huge';\n`),
    );
    expect(starts(await migration())).toEqual(['create view app.huge']);
  });
});

describe('generating again', () => {
  test('a draft moves behind what has landed since, and keeps its parts by hand', async () => {
    edit('size app.size)', 'size app.size, note text)');
    edit('n * 2', 'n + n');
    await migrationWith('alter table app.items add note text;');

    write(
      'migrations/99990101000000_theirs.sql',
      'create or replace function app.twice(n integer) returns integer language sql immutable return n + n',
    );
    expect(await migration()).toEqual(['alter table app.items add note text;']);
    expect(migrations().slice(1)).toEqual([
      '99990101000000_theirs.sql',
      '99990101000001_change.sql',
    ]);
  });

  test('a draft with nothing left to do is removed', async () => {
    edit('n * 2', 'n + n');
    await migration();
    edit('n + n', 'n * 2');
    await generate();
    expect(migrations()).toEqual(['1_first.sql']);
  });

  test('a migration of the same name that is on the main branch, or not generated, stays', async () => {
    edit('n * 2', 'n + n');
    const { file } = await generate({ name: 'first' });
    const landed = read(file!);
    const git = (...args: string[]) => execFileSync('git', args, { cwd: folder });
    git('init', '-q', '-b', 'main');
    git('add', '.');
    git('-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', 'commit', '-qm', 'Land');

    edit('n + n', '2 * n');
    expect(await generate({ name: 'first' })).toMatchObject({ remaining: [] });
    expect(migrations()).toHaveLength(3);
    expect(read(file!)).toBe(landed);
  });

  test('a draft that has lost one of its marks is left as it is', async () => {
    edit('n * 2', 'n + n');
    const { file } = await generate();
    const damaged = read(file!).replace('-- End of the part by hand.', 'select 1;');
    fs.writeFileSync(file!, damaged);
    await expect(generate()).rejects.toThrow('lost a line that marks a part by hand');
    expect(read(file!)).toBe(damaged);
  });
});

test.each([
  ['select from from;', 'syntax error at or near "from"'],
  ['create view app.v as select app.absent();', 'function app.absent() does not exist'],
  [
    'create function app.twice() returns text language sql return 1;',
    'The function app.twice is also in app.sql:10',
  ],
  ['create view v as select 1;', 'Name the schema of v'],
  ['create index on app.items (size);', 'Give the index a name'],
  ['alter function app.twice set jit = off;', 'A schema file creates'],
  [ROWS, 'A schema file creates'],
])('a schema file with `%s` is refused, with the place', async (statement, message) => {
  add(`-- Größe\n\n${statement}`);
  await expect(generate()).rejects.toThrow(`feature/added.sql:3: ${message}`);
  expect(migrations()).toEqual(['1_first.sql']);
});
