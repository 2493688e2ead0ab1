import { asCaller, type Database } from '../database/database.ts';
import { codeOf } from '../errors.ts';
import { allowsType, isValidKey } from '../lite/storage-rules.ts';
import type { Claims } from '../tokens.ts';

/** The shape in which the TUS server takes an error for its client. */
export class TusError extends Error {
  readonly status_code: number;
  readonly body: string;

  constructor(status: number, message: string) {
    super(message);
    this.status_code = status;
    this.body = message;
  }
}

export interface Destination {
  bucket: string;
  key: string;
  contentType: string;
  size: number;
  upsert: boolean;
}

interface Bucket {
  file_size_limit: number | null;
  allowed_mime_types: string[] | null;
}

const ALLOWED = new Error('The trial insert is rolled back');

async function tryInsert(database: Database, claims: Claims, target: Destination): Promise<void> {
  const onConflict = 'on conflict (bucket_id, name) do update set metadata = excluded.metadata';
  const sql = `
    insert into storage.objects (bucket_id, name, owner, owner_id, metadata)
    values ($1, $2, auth.uid(), auth.uid(), $3) ${target.upsert ? onConflict : ''}`;
  const metadata = { mimetype: target.contentType, contentLength: target.size };
  try {
    await asCaller(database, claims, async (session) => {
      await session.query(sql, [target.bucket, target.key, metadata]);
      throw ALLOWED;
    });
  } catch (error) {
    if (error === ALLOWED) return;
    if (codeOf(error) === '23505') throw new TusError(409, 'The resource already exists');
    if (codeOf(error) === '42501') {
      throw new TusError(403, 'new row violates row-level security policy');
    }
    throw error;
  }
}

/** Refuses, before any byte is sent, an upload that Storage would refuse at its end. */
export async function assertMayUpload(
  database: Database,
  claims: Claims,
  target: Destination,
): Promise<void> {
  if (!isValidKey(target.key)) throw new TusError(400, `Invalid key: ${target.key}`);
  const { rows } = await database.query<Bucket>(
    'select file_size_limit, allowed_mime_types from storage.buckets where id = $1',
    [target.bucket],
  );
  const [bucket] = rows;
  if (!bucket) throw new TusError(404, 'Bucket not found');
  if (target.size > (bucket.file_size_limit ?? Infinity)) {
    throw new TusError(413, 'Maximum size exceeded');
  }
  if (!allowsType(bucket.allowed_mime_types, target.contentType)) {
    throw new TusError(415, `mime type ${target.contentType} is not supported`);
  }
  await tryInsert(database, claims, target);
}
