/** Lite does not export the file-system adapter that its documentation names. */
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { App } from '@supabase/lite';
import { queryValue, type Session } from '../database/database.ts';
import { writeAtomically } from '../durable-files.ts';

type StorageAdapter = NonNullable<App['_storageAdapter']>;
type ObjectMetadata = Awaited<ReturnType<StorageAdapter['headObject']>>;

/** A hash, so that no key ever becomes a path. */
export function objectFileName(bucket: string, key: string): string {
  return createHash('sha256').update(`${bucket}\0${key}`).digest('hex');
}

export function diskObjects(directory: string, database: Session): StorageAdapter {
  const fileOf = (bucket: string, key: string): string =>
    path.join(directory, objectFileName(bucket, key));
  const remove = (bucket: string, key: string): Promise<void> =>
    fs.rm(fileOf(bucket, key), { force: true });
  const closed = (): Promise<never> => Promise.reject(new Error('The guard closes this route'));

  async function headObject(bucket: string, key: string): Promise<ObjectMetadata> {
    const sql = 'select metadata from storage.objects where bucket_id = $1 and name = $2';
    const metadata = await queryValue<ObjectMetadata>(database, sql, [bucket, key]);
    if (!metadata) throw new Error('The object has been removed');
    return { ...metadata, lastModified: new Date(metadata.lastModified ?? 0) };
  }

  return {
    driver: null,
    headObject,
    deleteObject: remove,
    deleteObjects: closed,
    copyObject: closed,
    privateAssetUrl: closed,

    async getObject(bucket, key) {
      const metadata = await headObject(bucket, key);
      const file = await fs.open(fileOf(bucket, key));
      const body = Readable.toWeb(file.createReadStream()) as ReadableStream<Uint8Array>;
      return { httpStatusCode: 200, metadata, body };
    },

    async uploadObject(bucket, key, _version, body, mimetype, cacheControl) {
      const hash = createHash('md5');
      let size = 0;
      async function* measured(): AsyncGenerator<Uint8Array> {
        const chunks = body instanceof Uint8Array ? [body] : (body as AsyncIterable<Uint8Array>);
        for await (const chunk of chunks) {
          hash.update(chunk);
          size += chunk.length;
          yield chunk;
        }
      }
      await writeAtomically(fileOf(bucket, key), (draft) =>
        pipeline(measured, createWriteStream(draft)),
      );
      const eTag = `"${hash.digest('hex')}"`;
      return { size, contentLength: size, mimetype, cacheControl, eTag, lastModified: new Date() };
    },
  };
}
