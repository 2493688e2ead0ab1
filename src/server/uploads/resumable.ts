/** Resumable uploads. A finished one is handed to Storage as its caller's own upload. */
import { openAsBlob } from 'node:fs';
import path from 'node:path';
import { FileStore } from '@tus/file-store';
import { EVENTS, Server, type Upload } from '@tus/server';
import { LIMITS } from '../../model/limits.ts';
import type { Context } from '../backend/context.ts';
import type { Fetch } from '../lite/app.ts';
import { log } from '../log.ts';
import { claimsOfRequest, TokenError } from '../tokens.ts';
import { assertMayUpload, type Destination, TusError } from './permission.ts';

export const RESUMABLE_PATH = '/storage/v1/upload/resumable';
const CHUNK_BYTES = 6 * 1024 * 1024;
const LIFETIME_MS = 24 * 60 * 60 * 1000;

export interface ResumableUploads {
  fetch: Fetch;
  removeExpired(): Promise<unknown>;
}

function destinationOf({ metadata, size }: Upload): Destination {
  const { bucketName, objectName, contentType, upsert } = metadata ?? {};
  if (!bucketName || !objectName) throw new TusError(400, 'bucketName and objectName are required');
  if (size === undefined) throw new TusError(400, 'Upload-Length is required');
  return {
    bucket: bucketName,
    key: objectName,
    contentType: contentType || 'application/octet-stream',
    size,
    upsert: upsert === 'true',
  };
}

async function storageRequest(upload: Upload, file: string, caller: Headers): Promise<Request> {
  const { bucket, key, contentType, size, upsert } = destinationOf(upload);
  const { cacheControl, metadata } = upload.metadata ?? {};
  const headers = new Headers({
    'content-type': contentType,
    'content-length': String(size),
    'cache-control': cacheControl ? `max-age=${Number(cacheControl) || 0}` : 'no-cache',
    'x-upsert': String(upsert),
  });
  if (metadata) headers.set('x-metadata', Buffer.from(metadata).toString('base64'));
  for (const name of ['authorization', 'apikey']) {
    if (caller.has(name)) headers.set(name, caller.get(name) ?? '');
  }
  const url = `http://backend/storage/v1/object/${encodeURI(`${bucket}/${key}`)}`;
  return new Request(url, { method: 'POST', headers, body: await openAsBlob(file) });
}

function toTusError(error: unknown): TusError | undefined {
  if (error instanceof TokenError) return new TusError(400, error.message);
  if (!(error instanceof Error) || 'status_code' in error) return undefined;
  log.error({ err: error }, 'An upload failed');
  return new TusError(503, 'The upload could not be stored');
}

export function createResumableUploads(context: Context, storage: Fetch): ResumableUploads {
  const { database, folder, secrets } = context;
  const directory = folder.uploads;
  const store = new FileStore({ directory, expirationPeriodInMilliseconds: LIFETIME_MS });

  async function handOver(upload: Upload, caller: Headers): Promise<void> {
    const file = path.join(directory, upload.id);
    const response = await storage(await storageRequest(upload, file, caller));
    if (response.status >= 500) throw new Error('Storage could not take the file');
    if (response.ok) return;
    await store.remove(upload.id);
    const { statusCode, message } = (await response.json()) as Record<string, string | undefined>;
    throw new TusError(
      Number(statusCode ?? response.status),
      message ?? 'Storage refused the file',
    );
  }

  const server = new Server({
    path: RESUMABLE_PATH,
    datastore: store,
    maxSize: LIMITS.fileBytes,
    relativeLocation: true,
    getFileIdFromRequest: (request) => /\/([0-9a-f]{32})$/.exec(new URL(request.url).pathname)?.[1],
    onResponseError: (_request, error) => toTusError(error),

    async onIncomingRequest({ method, headers }, id) {
      const claims = await claimsOfRequest(headers, secrets);
      if (Number(headers.get('content-length')) > CHUNK_BYTES) {
        throw new TusError(413, 'A chunk may hold at most 6 MiB');
      }
      if (method === 'POST') return;
      const upload = await store.getUpload(id);
      if (upload.metadata?.uploader !== (claims.sub ?? claims.role)) {
        throw new TusError(403, 'This upload belongs to someone else');
      }
      if (method !== 'HEAD' || upload.offset !== upload.size) return;
      // Every byte arrived but Storage never got the file. Told the offset, the client would
      // report success; told that the upload is gone, it starts again.
      await store.remove(id);
    },

    async onUploadCreate({ headers }, upload) {
      const claims = await claimsOfRequest(headers, secrets);
      const uploader = claims.sub ?? claims.role;
      const metadata = { ...upload.metadata, uploader, upsert: headers.get('x-upsert') };
      upload.metadata = metadata;
      await assertMayUpload(database, claims, destinationOf(upload));
      return { metadata };
    },

    async onUploadFinish({ headers }, upload) {
      await handOver(upload, headers);
      return {};
    },
  });

  server.on(EVENTS.POST_FINISH, (_request, _response, upload) => {
    store
      .remove(upload.id)
      .catch((err: unknown) => log.warn({ err }, 'Could not remove an upload'));
  });

  return {
    fetch: (request) => server.handleWeb(request),
    removeExpired: () => server.cleanUpExpiredUploads(),
  };
}
