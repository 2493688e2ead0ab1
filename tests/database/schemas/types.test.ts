import { expect, test } from 'vitest';
import { databaseTypes } from '../../../scripts/sql/database-types.ts';
import { rehearse } from '../../../scripts/sql/scratch-database.ts';
import { emptyDatabase } from './empty-database.ts';

const database = await emptyDatabase();

const typesOf = (sql: string) =>
  rehearse(database, async (session) => {
    await session.script(sql);
    return (await databaseTypes(session)).replace(/\s+/g, ' ');
  });

test('an argument is optional with a default, and takes null if that is its default', async () => {
  const types = await typesOf(`
    create function public.f(id uuid, body jsonb, ids bigint[] default '{}', on_time boolean default null)
    returns jsonb language sql return body`);
  expect(types).toContain(
    'f: { Args: { id: string; body: Json; ids?: readonly number[]; on_time?: boolean | null }; Returns: unknown; }',
  );
});

test('a column is nullable unless its table and the joins rule that out', async () => {
  const types = await typesOf(`
    create schema app;
    create type app.size as enum ('small', 'large');
    create table app.t (id integer not null, note text, size app.size not null);
    create view public.plain as select id, note, size::text from app.t;
    create view public.joined as select a.id, b.id as other, b.size::text from app.t a left join app.t b on a.id = -b.id`);
  expect(types).toContain("Row: { id: number; note: string | null; size: 'small' | 'large'; }");
  expect(types).toContain(
    "Row: { id: number; other: number | null; size: 'small' | 'large' | null; }",
  );
});

test('a type with no counterpart is an error', async () => {
  await expect(typesOf(`create view public.v as select point(1, 2)`)).rejects.toThrow('type point');
});
