const MB = 1024 * 1024;

/** The migrations enforce the dataset limits too; these let a client refuse before it sends. */
export const LIMITS = {
  fileBytes: 250 * MB,
  unpackedWorkbookBytes: 1024 * MB,
  jsonDepth: 32,
  rows: 2_000_000,
  columns: 500,
  parts: 500,
  cellCharacters: 100_000,
  feedRequestBytes: 10 * MB,
  feedRequestRows: 50_000,
} as const;

export const DISK_FULL = 'The server’s disk is full. Try again once someone has made room on it.';
