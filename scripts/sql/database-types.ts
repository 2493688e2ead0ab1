import { format, resolveConfig } from 'prettier';
import type { Session } from '../../src/server/database/database.ts';

export const TYPES_FILE = 'src/model/database.ts';

const SQL_TYPES = {
  string: ['text', 'uuid', 'date', 'timestamp with time zone', 'interval', 'bytea'],
  number: ['smallint', 'integer', 'bigint', 'real', 'double precision', 'numeric'],
  boolean: ['boolean'],
  null: ['void'],
};

function typeFor(sqlType: string, json: 'Json' | 'unknown'): string {
  if (sqlType.endsWith('[]')) {
    return `${json === 'Json' ? 'readonly ' : ''}${typeFor(sqlType.slice(0, -2), json)}[]`;
  }
  if (sqlType === 'json' || sqlType === 'jsonb') return json;
  const [type] = Object.entries(SQL_TYPES).find(([, names]) => names.includes(sqlType)) ?? [];
  if (type) return type;
  throw new Error(`The API uses the type ${sqlType}, which scripts/sql/database-types.ts lacks.`);
}

interface Argument {
  name: string;
  type: string;
  fallback: string | null;
}

const FUNCTIONS = `
  select proname as name, prorettype::regtype::text as returns, proretset as returns_set, (
    select coalesce(jsonb_agg(jsonb_build_object(
      'name', proargnames[place],
      'type', type::regtype::text,
      'fallback', pg_get_function_arg_default(pg_proc.oid, place::integer)
    ) order by place), '[]')
    from unnest(proargtypes) with ordinality as argument (type, place)
  ) as args
  from pg_proc where pronamespace = 'public'::regnamespace order by proname`;

function argumentType({ name, type, fallback }: Argument): string {
  const orNull = fallback?.startsWith('NULL::') ? ' | null' : '';
  return `${name}${fallback === null ? '' : '?'}: ${typeFor(type, 'Json')}${orNull}`;
}

async function functionTypes(session: Session): Promise<string[]> {
  type Row = { name: string; returns: string; returns_set: boolean; args: Argument[] };
  const { rows } = await session.query<Row>(FUNCTIONS);
  return rows.map(({ name, returns, returns_set, args }) => {
    const given = args.length > 0 ? `{${args.map(argumentType).join()}}` : 'Record<string, never>';
    const answer = typeFor(returns_set ? `${returns}[]` : returns, 'unknown');
    return `${name}: {\nArgs: ${given}; Returns: ${answer}}`;
  });
}

async function functionsWithMutation(session: Session): Promise<string[]> {
  const { rows } = await session.query<{ name: string; args: Argument[] }>(FUNCTIONS);
  return rows.filter(({ args }) => args.some((it) => it.name === 'mutation')).map((it) => it.name);
}

interface Column {
  view: string;
  name: string;
  type: string;
  /** Set where the column shows an enum column of the same name as text. */
  labels: string[] | null;
  is_required_enum: boolean | null;
}

const COLUMNS = `
  select relname as view, attname as name, atttypid::regtype::text as type, labels, is_required_enum
  from pg_class as view
  join pg_attribute as shown on attrelid = view.oid
  left join lateral (
    select
      array_agg(enumlabel::text order by enumsortorder) as labels,
      bool_and(stored.attnotnull) and pg_get_viewdef(view.oid) !~ '(LEFT|RIGHT|FULL) JOIN'
        as is_required_enum
    from pg_rewrite
    join pg_depend on classid = 'pg_rewrite'::regclass and objid = pg_rewrite.oid
    join pg_attribute as stored on (stored.attrelid, stored.attnum) = (refobjid, refobjsubid)
    join pg_enum on enumtypid = stored.atttypid
    where ev_class = view.oid and stored.attname = shown.attname
  ) as enum on true
  where relnamespace = 'public'::regnamespace and relkind = 'v'
  order by relname, attnum`;

/** The catalogue does not say whether a view's column can be null, but the planner works it out. */
async function isNeverNull(session: Session, { view, name }: Column): Promise<boolean> {
  const plan = await session.script(
    `set local constraint_exclusion = on;
     explain (costs off) select from public."${view}" where "${name}" is null`,
  );
  return JSON.stringify(plan).includes('One-Time Filter: false');
}

async function columnType(session: Session, column: Column): Promise<string> {
  const type =
    column.labels?.map((label) => JSON.stringify(label)).join('|') ??
    typeFor(column.type, 'unknown');
  const isExact =
    type === 'unknown' || column.is_required_enum || (await isNeverNull(session, column));
  return `${column.name}: ${type}${isExact ? '' : ' | null'};`;
}

async function viewTypes(session: Session): Promise<string[]> {
  const views = new Map<string, string>();
  for (const column of (await session.query<Column>(COLUMNS)).rows) {
    views.set(column.view, (views.get(column.view) ?? '') + (await columnType(session, column)));
  }
  return [...views].map(([name, row]) => `${name}: {\nRow: {\n${row}}; Relationships: []}`);
}

/** The text of src/model/database.ts, for the API of the database that `session` is in. */
export async function databaseTypes(session: Session): Promise<string> {
  const source = `
    // Written by \`npm run migration\` from supabase/schemas/. Do not edit.

    /** What a JSON argument takes. JSON that comes back is \`unknown\`. */
    export type Json = string | number | boolean | object;

    /** An argument with a default is optional, and takes null if that is its default. */
    export interface Database {
      public: {
        Tables: Record<never, never>;
        Views: {${(await viewTypes(session)).join(';')}};
        Functions: {${(await functionTypes(session)).join(';')}};
      };
    }

    export const FUNCTIONS_WITH_MUTATION = ${JSON.stringify(await functionsWithMutation(session))} as const;`;
  return format(source, { ...(await resolveConfig(import.meta.filename)), parser: 'typescript' });
}
