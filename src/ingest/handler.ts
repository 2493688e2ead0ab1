import { Hono, type Context } from 'hono';
import { cors } from 'hono/cors';
import * as z from 'zod';
import { COLUMN_TYPES, numberFormatSchema } from '../model/column.ts';
import { FeedDatabase, type Rpc } from './feed-database.ts';
import { asFeedError, FeedError } from './feed-error.ts';
import { bodyOf, feedKeyOf, parseWith } from './request.ts';
import { takeRows } from './take-rows.ts';

const planSchema = z.object({
  mode: z.string(),
  source: z.string(),
  new_columns: z.array(
    z.object({
      name: z.string(),
      type: z.enum(COLUMN_TYPES),
      format: z.optional(numberFormatSchema),
    }),
  ),
  key_columns: z.array(z.string()).optional(),
  part_column: z.string().optional(),
  part: z.string().optional(),
  span: z.string().optional(),
});

type Work = (c: Context, database: FeedDatabase) => Promise<unknown>;

/**
 * The feed endpoint, on Web APIs alone so that it runs as a Supabase Edge Function and in the
 * embedded server. The routes below the first are how `tallywall push` sends a file in steps.
 */
export function createIngestHandler({
  rpc,
}: {
  rpc: Rpc;
}): (request: Request) => Promise<Response> {
  const route = (work: Work) => async (c: Context) => {
    let database: FeedDatabase | undefined;
    try {
      database = new FeedDatabase(
        rpc,
        feedKeyOf(c.req.raw),
        c.req.header('Idempotency-Key') || null,
      );
      return Response.json((await work(c, database)) ?? {});
    } catch (thrown) {
      const error = asFeedError(thrown);
      // The sender gets its answer even if the log cannot be written.
      if (isWorthLogging(error))
        await database?.logRefusal(c.req.query('mode') ?? '', error).catch(() => {});
      return error.toResponse();
    }
  };

  const app = new Hono({ getPath: pathInFunction })
    // The key is the only credential, so any origin may send.
    .use(cors({ allowMethods: ['POST'], exposeHeaders: ['Retry-After'] }))
    .post(
      '/',
      route((c, database) => takeRows(c.req.raw, database)),
    )
    .post(
      '/describe',
      route((_, database) => database.describe()),
    )
    .post(
      '/alive',
      route((c, database) =>
        database.write({ mode: 'append', rows: '[]', part: c.req.query('part') }),
      ),
    )
    .post(
      '/imports/:id/begin',
      route(async (c, database) =>
        database.begin(importId(c), parseWith(planSchema, await jsonOf(c))),
      ),
    )
    .post(
      '/imports/:id/batches/:count{\\d+}',
      route(async (c, database) =>
        database.steps(importId(c)).writeBatch(count(c), await textOf(c)),
      ),
    )
    .post(
      '/imports/:id/finish/:count{\\d+}',
      route((c, database) => database.steps(importId(c)).finish(count(c))),
    )
    .post(
      '/imports/:id/cancel',
      route((c, database) => database.steps(importId(c)).cancel()),
    )
    .notFound((c) =>
      (c.req.method === 'POST'
        ? new FeedError(404, 'There is no such route.')
        : new FeedError(405, 'Send rows with POST.')
      ).toResponse(),
    );
  return async (request) => app.fetch(request);
}

/** Supabase passes a function its path without `/functions/v1`, and the embedded server with it. */
function pathInFunction(request: Request): string {
  return new URL(request.url).pathname.replace(/^.*?\/ingest/, '').replace(/\/$/, '') || '/';
}

function isWorthLogging({ status }: FeedError): boolean {
  return status !== 401 && status !== 429 && status < 500;
}

const importId = (c: Context): string => c.req.param('id') ?? '';
const count = (c: Context): number => Number(c.req.param('count'));
const textOf = async (c: Context): Promise<string> =>
  new TextDecoder().decode(await bodyOf(c.req.raw));

async function jsonOf(c: Context): Promise<unknown> {
  const text = await textOf(c);
  try {
    return JSON.parse(text);
  } catch {
    throw new FeedError(400, 'The body is not JSON.');
  }
}
