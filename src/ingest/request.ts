import * as z from 'zod';
import { readOptionsSchema, type FormatId, type ReadOptions } from '../formats/options.ts';
import { FEED_MODES, type FeedMode } from '../model/feed.ts';
import { formatBytes } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import { FeedError, parameterName, tooLarge } from './feed-error.ts';

const READING_PARAMETERS = [
  'format',
  'sheet',
  'encoding',
  'separator',
  'numberStyle',
  'dateOrder',
  'timeZone',
] as const;

const flag = z.stringbool().default(false);

const parametersSchema = z.object({
  mode: z.enum(FEED_MODES).optional(),
  new_columns: flag,
  allow_empty: flag,
  keep_totals: flag,
});

export interface Parameters {
  mode?: FeedMode;
  allowNewColumns: boolean;
  allowEmpty: boolean;
  keyNames?: string[];
  read: ReadOptions;
}

export function feedKeyOf(request: Request): string {
  const key = /^Bearer\s+(\S+)$/i.exec(request.headers.get('Authorization') ?? '')?.[1];
  if (!key) throw new FeedError(401, 'Send the feed key as "Authorization: Bearer <key>".');
  return key;
}

export function parseWith<Value>(schema: z.ZodType<Value>, input: unknown): Value {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  const [issue] = error.issues;
  throw new FeedError(400, `"${parameterName(issue?.path.join('.') ?? '')}": ${issue?.message}.`);
}

/** Formats are judged by content, but what claims to be JSON must not pass for a line of CSV. */
function declaredFormat(request: Request): FormatId | undefined {
  const type = request.headers.get('Content-Type') ?? '';
  if (/ndjson|jsonl/i.test(type)) return 'ndjson';
  return /json/i.test(type) ? 'json' : undefined;
}

export function parametersOf(request: Request): Parameters {
  const query = new URL(request.url).searchParams;
  const known = [
    ...Object.keys(parametersSchema.shape),
    'match',
    ...READING_PARAMETERS.map(parameterName),
  ];
  const stranger = [...query.keys()].find((name) => !known.includes(name));
  if (stranger !== undefined) {
    throw new FeedError(400, `There is no parameter "${stranger}". They are ${known.join(', ')}.`);
  }

  const given = parseWith(parametersSchema, Object.fromEntries(query));
  const reading = READING_PARAMETERS.flatMap((option) =>
    query.getAll(parameterName(option)).map((value) => [option, value]),
  );
  return {
    mode: given.mode,
    allowNewColumns: given.new_columns,
    allowEmpty: given.allow_empty,
    keyNames: query.has('match') ? query.getAll('match') : undefined,
    read: parseWith(readOptionsSchema, {
      format: declaredFormat(request),
      keepTotals: given.keep_totals,
      ...Object.fromEntries(reading),
    }),
  };
}

/** Holds no more than the limit, whatever Content-Length claims. */
export async function bodyOf(request: Request): Promise<Uint8Array> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  // Reading on past the limit lets a sender that is still writing see the answer, not a reset.
  for await (const chunk of request.body ?? []) {
    size += chunk.length;
    if (size <= LIMITS.feedRequestBytes) chunks.push(chunk);
    if (size > LIMITS.fileBytes) break;
  }
  if (size > LIMITS.feedRequestBytes) {
    throw tooLarge(
      `The request is larger than the limit of ${formatBytes(LIMITS.feedRequestBytes)}.`,
    );
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
