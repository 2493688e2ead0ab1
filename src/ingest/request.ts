import * as z from 'zod';
import type { FeedScope } from '../formats/feed-part.ts';
import { readOptionsSchema, type FormatId, type ReadOptions } from '../formats/options.ts';
import { fromWritten } from '../formats/written-options.ts';
import { FEED_MODES, type FeedMode } from '../model/feed.ts';
import { formatBytes } from '../model/format.ts';
import { LIMITS } from '../model/limits.ts';
import { parsePart } from '../model/part.ts';
import { FeedError, parameterName, tooLarge } from './feed-error.ts';

const READING_PARAMETERS = [
  'format',
  'sheet',
  'encoding',
  'separator',
  'numberStyle',
  'dateOrder',
  'timeZone',
  'stackColumn',
] as const;

const flag = z.stringbool().default(false);

const parametersSchema = z.object({
  mode: z.enum(FEED_MODES).optional(),
  part: z
    .string()
    .refine(parsePart, 'Expected a column, then =, then the part, as in Depot=Lyon')
    .optional(),
  span: z.string().optional(),
  new_columns: flag,
  allow_empty: flag,
  keep_totals: flag,
  keep_footnotes: flag,
  header_row: z.union([z.literal('none'), z.coerce.number()]).optional(),
  unpivot: flag,
  year: z.union([z.literal('title'), z.coerce.number()]).optional(),
  all_sheets: flag,
});

const LIST_PARAMETERS = [
  'match',
  'fill_down',
  'leave_out',
  'put_back',
  'correct',
  'stack_sheet',
] as const;

export interface Parameters extends FeedScope {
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

export function parseWith<Value>(schema: z.core.$ZodType<Value>, input: unknown): Value {
  const { data, error } = z.safeParse(schema, input);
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
    ...LIST_PARAMETERS,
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
  const list = (name: (typeof LIST_PARAMETERS)[number]): string[] | undefined =>
    query.has(name) ? query.getAll(name) : undefined;
  return {
    mode: given.mode,
    part: parsePart(given.part ?? ''),
    span: given.span,
    allowNewColumns: given.new_columns,
    allowEmpty: given.allow_empty,
    keyNames: list('match'),
    read: parseWith(readOptionsSchema, {
      format: declaredFormat(request),
      keepTotals: given.keep_totals,
      keepFootnotes: given.keep_footnotes,
      headerRow: given.header_row,
      unpivot: given.unpivot,
      year: given.year,
      fillDown: list('fill_down'),
      ...fromWritten({
        leaveOut: list('leave_out'),
        putBack: list('put_back'),
        correct: list('correct'),
        allSheets: given.all_sheets,
        stackSheet: list('stack_sheet'),
      }),
      ...Object.fromEntries(reading),
    }),
  };
}

/** Holds no more than the limit, whatever Content-Length claims. */
export async function bodyOf(request: Request): Promise<Uint8Array<ArrayBuffer>> {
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
