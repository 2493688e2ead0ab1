export const FILES_BUCKET = 'files';

/** A file in a workspace's library. */
export interface StoredFile {
  id: string;
  workspace_id: string;
  name: string;
  /** A path such as `Reports/2026`, or empty for the top. */
  folder: string;
  size: number;
  /** The media type that the uploader's browser gave it. */
  type: string;
  storage_key: string;
  /** The import that read this file, if one did. */
  import_id: string | null;
  uploader_name: string;
  created_at: string;
}

/** A link's address is this and its token. */
export const FILE_LINK_PATH = '/functions/v1/file';

/** Lets anyone download one file, until it expires or is revoked. */
export interface FileLink {
  id: string;
  file_id: string;
  token: string;
  creator_name: string;
  created_at: string;
  expires_at: string;
}

export type LinkedFile = Pick<StoredFile, 'name' | 'storage_key'>;

/** The pictures that every browser draws. The bucket's list in the migrations includes them. */
export const IMAGE_TYPES = [
  'image/avif',
  'image/gif',
  'image/jpeg',
  'image/png',
  'image/svg+xml',
  'image/webp',
];

export function isImage({ type }: { type: string }): boolean {
  return IMAGE_TYPES.includes(type);
}

/** The type under which Storage keeps a file: never one that a browser would run as a page. */
export function storedType(file: { type: string }): string {
  return isImage(file) || file.type === 'application/pdf' ? file.type : 'application/octet-stream';
}
