import { allowsType } from './storage-rules.ts';

interface Bucket {
  allowed_mime_types: string[] | null;
}

/** The parts of Lite's unexported storage service that are needed. It lasts for one request. */
export interface StorageService {
  repo: { findBucketById: (id: string) => Promise<Bucket | null> };
  upload: (
    bucket: string,
    key: string,
    body: unknown,
    options: { contentType: string },
  ) => Promise<unknown>;
}

/** Lite compares a bucket's allowed types letter for letter, so `image/*` refuses every image. */
export function matchWildcardTypes(service: StorageService): void {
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
