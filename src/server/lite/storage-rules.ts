/** Hosted Storage's rules for an upload, which Lite applies loosely or not at all. */
import type { ServerOptions } from '@supabase/lite';
import type { MiddlewareHandler } from 'hono';
import { LIMITS } from '../../model/limits.ts';

/** Lite reads a multipart body into memory. Larger files come as a raw body or through TUS. */
const MULTIPART_BYTES = 64 * 1024 * 1024;

/** Storage puts its status in the body and answers 400. */
export function storageError(statusCode: number, error: string, message: string): Response {
  return Response.json({ statusCode: String(statusCode), error, message }, { status: 400 });
}

export function isValidKey(key: string): boolean {
  const hasOddPart = key.split('/').some((part) => part === '' || part === '.');
  return /^[\w/!.*'() &$=@;:+,?-]{1,1024}$/.test(key) && !key.includes('..') && !hasOddPart;
}

export function allowsType(allowed: string[] | null, contentType: string): boolean {
  if (!allowed?.length) return true;
  const type = contentType.split(';')[0]?.trim().toLowerCase() ?? '';
  return allowed.includes(type) || allowed.includes(type.replace(/\/.*/, '/*'));
}

/** Lite checks only a declared length, so a chunked body would pass any bucket's size limit. */
export const checkUpload: MiddlewareHandler = async (c, next) => {
  const key = c.req.param('key') ?? '';
  if (!isValidKey(key)) return storageError(400, 'InvalidKey', `Invalid key: ${key}`);

  const length = c.req.header('content-length');
  if (length === undefined) {
    return storageError(411, 'MissingContentLength', 'An upload must state its Content-Length');
  }
  const isMultipart = /^multipart\//i.test(c.req.header('content-type') ?? '');
  const limit = isMultipart ? MULTIPART_BYTES : LIMITS.fileBytes;
  if (Number(length) > limit) {
    return storageError(
      413,
      'Payload too large',
      `The object exceeded the maximum allowed size of ${limit} bytes`,
    );
  }
  return next();
};

interface Bucket {
  allowed_mime_types: string[] | null;
}

/** The parts of Lite's unexported storage service that are needed. It lasts for one request. */
interface StorageService {
  repo: { findBucketById: (id: string) => Promise<Bucket | null> };
  upload: (
    bucket: string,
    key: string,
    body: unknown,
    options: { contentType: string },
  ) => Promise<unknown>;
}

/** Lite compares a bucket's allowed types letter for letter, so `image/*` refuses every image. */
function matchWildcardTypes(service: StorageService): void {
  const upload = service.upload.bind(service);
  const findBucket = service.repo.findBucketById.bind(service.repo);

  service.upload = (bucketId, key, body, options) => {
    service.repo.findBucketById = async (id) => {
      const bucket = await findBucket(id);
      const isAllowed = bucket && allowsType(bucket.allowed_mime_types, options.contentType);
      return isAllowed ? { ...bucket, allowed_mime_types: null } : bucket;
    };
    return upload(bucketId, key, body, options);
  };
}

export const mendStorage: NonNullable<ServerOptions['middlewares']>[number] = (c, next) => {
  if (c.req.path.startsWith('/storage/')) {
    matchWildcardTypes(c.get('storageService') as unknown as StorageService);
  }
  return next();
};
