import fs from 'node:fs/promises';
import path from 'node:path';
import { hasSqlDetails, type Node, parse, type ParseResult, type RangeVar } from 'libpg-query';
import { messageOf } from '../../src/server/errors.ts';

export interface Statement {
  /** Where it was written, for messages. */
  place: string;
  /** The lines of comment right above it. */
  comment: string;
  code: string;
  /** The key in the catalogue of what it creates or, for a table or index, alters. */
  key?: string;
}

function qualified({ schemaname, relname }: RangeVar = {}): string {
  if (!schemaname) throw new Error(`Name the schema of ${relname}.`);
  return `${schemaname}.${relname}`;
}

function dotted(parts: Node[] = []): string {
  const [relname, schemaname] = parts
    .map((part) => ('String' in part ? part.String.sval : ''))
    .reverse();
  return qualified({ schemaname, relname });
}

function indexKey(table: RangeVar | undefined, name: string | undefined): string {
  if (!name) throw new Error('Give the index a name.');
  return `index ${qualified({ ...table, relname: name })}`;
}

function keyOf(node: Node): string | undefined {
  if ('GrantStmt' in node || 'AlterDefaultPrivilegesStmt' in node) return undefined;
  if ('CreateSchemaStmt' in node) return `schema ${node.CreateSchemaStmt.schemaname}`;
  if ('CreateEnumStmt' in node) return `type ${dotted(node.CreateEnumStmt.typeName)}`;
  if ('CompositeTypeStmt' in node) return `type ${qualified(node.CompositeTypeStmt.typevar)}`;
  if ('CreateStmt' in node) return `table ${qualified(node.CreateStmt.relation)}`;
  if ('IndexStmt' in node) return indexKey(node.IndexStmt.relation, node.IndexStmt.idxname);
  if ('ViewStmt' in node) return `view ${qualified(node.ViewStmt.view)}`;
  if ('CreateFunctionStmt' in node) return `function ${dotted(node.CreateFunctionStmt.funcname)}`;
  if ('CreateTrigStmt' in node) {
    return `trigger ${node.CreateTrigStmt.trigname} on ${qualified(node.CreateTrigStmt.relation)}`;
  }
  if ('CreatePolicyStmt' in node) {
    const { policy_name, table } = node.CreatePolicyStmt;
    return `policy "${policy_name}" on ${qualified(table)}`;
  }
  if ('AlterTableStmt' in node) {
    const { objtype, relation } = node.AlterTableStmt;
    if (objtype === 'OBJECT_TABLE') return `table ${qualified(relation)}`;
    if (objtype === 'OBJECT_INDEX') return `index ${qualified(relation)}`;
  }
  throw new Error(
    'A schema file creates types, tables, indexes, functions, views, triggers and policies, and ' +
      'grants privileges. Anything else, such as rows, is written by hand in a migration.',
  );
}

const lineAfter = (text: string): number => text.split('\n').length;

/** The parser is PostgreSQL 15's own, so syntax that the oldest supported release lacks fails. */
async function statementsIn(file: string, text: string): Promise<Statement[]> {
  const { stmts = [] }: ParseResult = await parse(`${text}\n;`).catch((error: unknown) => {
    const position = hasSqlDetails(error) ? error.sqlDetails.cursorPosition : 0;
    throw new Error(`${file}:${lineAfter(text.slice(0, position))}: ${messageOf(error)}`);
  });
  const bytes = Buffer.from(text);
  return stmts.map(({ stmt, stmt_location: start = 0, stmt_len: length = 0 }) => {
    const source = bytes.toString('utf8', start, start + length);
    const lead = /^(?:\s|--.*|\/\*[^]*?\*\/)*/.exec(source)?.[0] ?? '';
    const place = `${file}:${lineAfter(bytes.toString('utf8', 0, start) + lead)}`;
    const comment = /(?<=\n)(?:--.*\n)*$/.exec(start === 0 ? `\n${lead}` : lead)?.[0] ?? '';
    try {
      return { place, comment, code: `${source.slice(lead.length)};`, key: stmt && keyOf(stmt) };
    } catch (error) {
      throw new Error(`${place}: ${messageOf(error)}`);
    }
  });
}

export const creates = ({ code }: Statement): boolean => /^create\b/i.test(code);

function refuseRepeats(statements: Statement[]): void {
  const places = new Map<string | undefined, string>();
  for (const { key, place } of statements.filter(creates)) {
    if (places.has(key)) throw new Error(`${place}: The ${key} is also in ${places.get(key)}.`);
    places.set(key, place);
  }
}

/** The statements of every file in a folder and its subfolders. */
export async function readSchemaFiles(folder: string): Promise<Statement[]> {
  const files = (await fs.readdir(folder, { recursive: true })).filter((f) => f.endsWith('.sql'));
  const statements: Statement[] = [];
  for (const file of files.sort()) {
    const text = await fs.readFile(path.join(folder, file), 'utf8');
    statements.push(...(await statementsIn(file, text)));
  }
  refuseRepeats(statements);
  return statements;
}
