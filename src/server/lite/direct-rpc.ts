/**
 * Calls to functions that return one value, which is every write and every large read. Lite would
 * parse and re-encode the arguments and the answer, round large numbers and spend a dozen queries
 * on each call. Here JSON text passes between the request and the database untouched.
 */
import { asCaller, type Database, queryValue } from '../database/database.ts';
import type { Claims } from '../tokens.ts';
import { jsonMembers } from './json-members.ts';
import { databaseFailure, failure, type RestFailure } from './rest-errors.ts';

interface Parameter {
  name: string;
  quoted: string;
  type: string;
  optional: boolean;
}

interface Signature {
  name: string;
  quoted: string;
  returnsSet: boolean;
  returnsVoid: boolean;
  returnsJson: boolean;
  parameters: Parameter[];
}

/** `json` is the answer's text, or null from a function that returns void. */
export type RpcOutcome = { json: string | null } | RestFailure;

/** An argument as JSON text, or a string that need not be encoded only to be decoded again. */
type Argument = { json: string } | { text: string };

export interface DirectRpc {
  /** False for a function that returns rows, which can be filtered and are left to Lite. */
  handles(name: string): boolean;
  /** `body` is a request's JSON text, or the object that it would encode. */
  call(name: string, body: string | object, claims: Claims, address?: string): Promise<RpcOutcome>;
}

const BULK_CHARACTERS = 20_000;

const SIGNATURES = `
  select proname as name, quote_ident(proname) as quoted,
    proretset as "returnsSet", prorettype = 'void'::regtype as "returnsVoid",
    prorettype in ('json'::regtype, 'jsonb'::regtype) as "returnsJson",
    (select coalesce(json_agg(input), '[]') from (
      select name, quote_ident(name) as quoted, format_type(type, -1) as type,
        row_number() over (order by place) > pronargs - pronargdefaults as optional
      from unnest(proargnames, coalesce(proallargtypes, proargtypes::oid[]), proargmodes)
        with ordinality as argument(name, type, mode, place)
      where coalesce(mode, 'i') in ('i', 'b')
    ) as input) as parameters
  from pg_proc
  where pronamespace = 'public'::regnamespace and prokind = 'f'
    and prorettype <> 'trigger'::regtype`;

function argumentsIn(body: string | object): Map<string, Argument> {
  if (typeof body === 'string') {
    return new Map([...jsonMembers(body || '{}')].map(([name, json]) => [name, { json }]));
  }
  const given = Object.entries(body).filter(([, value]) => value !== undefined);
  return new Map(
    given.map(([name, value]) => [
      name,
      typeof value === 'string' ? { text: value } : { json: JSON.stringify(value) },
    ]),
  );
}

function accepts({ parameters }: Signature, given: Map<string, Argument>): boolean {
  const named = parameters.filter(({ name }) => given.has(name));
  const isComplete = parameters.every(({ name, optional }) => optional || given.has(name));
  return isComplete && named.length === given.size;
}

/** The SQL for an argument, and the text to bind to its placeholder. */
function bind(type: string, argument: Argument, placeholder: string): [string, string | null] {
  if ('text' in argument && type === 'text') return [`${placeholder}::text`, argument.text];
  const json = 'text' in argument ? JSON.stringify(argument.text) : argument.json;
  if (json === 'null') return [`${placeholder}::text::${type}`, null];
  if (type === 'jsonb' || type === 'json') return [`${placeholder}::${type}`, json];
  if (type === 'text' && json.startsWith('"')) {
    return [`${placeholder}::text`, JSON.parse(json) as string];
  }
  const converted = `(select v from json_to_record(${placeholder}::json) as argument(v ${type}))`;
  return [converted, `{"v":${json}}`];
}

function statementFor(
  signature: Signature,
  given: Map<string, Argument>,
): [string, (string | null)[]] {
  const values: (string | null)[] = [];
  const list: string[] = [];
  for (const { name, quoted, type } of signature.parameters) {
    const argument = given.get(name);
    if (!argument) continue;
    const [expression, value] = bind(type, argument, `$${values.length + 1}`);
    values.push(value);
    list.push(`${quoted} => ${expression}`);
  }
  const call = `public.${signature.quoted}(${list.join(', ')})`;
  if (signature.returnsVoid) return [`select ${call}`, values];
  return [`select ${signature.returnsJson ? call : `to_json(${call})`}::text`, values];
}

export async function createDirectRpc(database: Database): Promise<DirectRpc> {
  const { rows: signatures } = await database.query<Signature>(SIGNATURES);

  async function call(
    name: string,
    body: string | object,
    claims: Claims,
    address?: string,
  ): Promise<RpcOutcome> {
    const given = argumentsIn(body);
    const [signature, rival] = signatures.filter((s) => s.name === name && accepts(s, given));
    const described = `public.${name}(${[...given.keys()].sort().join(', ')})`;
    if (!signature) {
      return failure(
        404,
        'PGRST202',
        `Could not find the function ${described} in the schema cache`,
      );
    }
    if (rival) return failure(300, 'PGRST203', `Several functions match ${described}`);

    const [sql, values] = statementFor(signature, given);
    const run = (): Promise<string | undefined> =>
      asCaller(database, claims, (tx) => queryValue<string>(tx, sql, values), address);
    const isBulk = values.some((value) => value !== null && value.length > BULK_CHARACTERS);
    const json = await (isBulk ? database.givingWay(run) : run());
    return { json: signature.returnsVoid ? null : (json ?? 'null') };
  }

  return {
    handles: (name) => !signatures.some((s) => s.name === name && s.returnsSet),
    call: (name, body, claims, address) =>
      call(name, body, claims, address).catch((cause: unknown) =>
        cause instanceof SyntaxError
          ? failure(400, 'PGRST102', 'Empty or invalid json')
          : databaseFailure(cause, claims.role),
      ),
  };
}
