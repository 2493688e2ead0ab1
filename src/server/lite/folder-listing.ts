import type { Handler } from 'hono';
import { z } from 'zod';
import type { Context } from '../backend/context.ts';
import { asCaller } from '../database/database.ts';
import { claimsOfRequest } from '../tokens.ts';
import { storageError } from './storage-rules.ts';

const querySchema = z.object({
  prefix: z.string().default(''),
  search: z.string().default(''),
  limit: z.int().min(1).default(100),
  offset: z.int().min(0).default(0),
  sortBy: z
    .object({
      column: z.enum(['name', 'created_at', 'updated_at', 'last_accessed_at']).default('name'),
      order: z.enum(['asc', 'desc']).default('asc'),
    })
    .prefault({}),
});

/** A folder is a name with no id. */
const ENTRIES = `
  select distinct split_part(rest, '/', 1) as name, file.*
  from storage.objects as object
  cross join substr(object.name, length($2::text) + 1) as rest
  left join lateral (
    select id, created_at, updated_at, last_accessed_at, metadata where strpos(rest, '/') = 0
  ) as file on true
  where bucket_id = $1 and starts_with(object.name, $2) and starts_with(lower(rest), lower($3))`;

/** Lite lists every object below a prefix by its full path. Hosted lists one folder's entries. */
export function listFolder({ database, secrets }: Context): Handler {
  return async (c) => {
    const { data } = querySchema.safeParse(await c.req.json().catch(() => null));
    if (!data) return storageError(400, 'InvalidRequest', 'The listing options are not valid');
    const { prefix, search, limit, offset, sortBy } = data;
    const folder = prefix.replace(/([^/])$/, '$1/');
    const sql = `${ENTRIES} order by ${sortBy.column} ${sortBy.order} limit $4 offset $5`;
    const values = [c.req.param('bucket'), folder, search, Math.min(limit, 1500), offset];
    const claims = await claimsOfRequest(c.req.raw.headers, secrets);
    const { rows } = await asCaller(database, claims, (tx) => tx.query<object>(sql, values));
    return c.json(rows);
  };
}
