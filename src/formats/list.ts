import type { ParsedFile } from './grid.ts';
import type { FormatId, ReadOptions } from './options.ts';
import { isJson, isZip } from './sniff.ts';
import type { Chunks, ExportContent, OnProgress } from './types.ts';

interface Reader {
  read: (
    bytes: Uint8Array,
    options: ReadOptions,
    onProgress?: OnProgress,
  ) => ParsedFile | Promise<ParsedFile>;
}

export interface Format {
  label: string;
  mediaType: string;
  extensions: [string, ...string[]];
  /** Whether a file's content is in this format. A file that no format claims is read as CSV. */
  claims?: (bytes: Uint8Array) => boolean;
  loadReader: () => Promise<Reader>;
  loadWriter?: () => Promise<{ write: (content: ExportContent) => Chunks }>;
}

export const FORMATS: Record<FormatId, Format> = {
  csv: {
    label: 'CSV',
    mediaType: 'text/csv',
    extensions: ['.csv', '.txt'],
    loadReader: () => import('./csv/read.ts'),
    loadWriter: () => import('./csv/write.ts'),
  },
  tsv: {
    label: 'TSV',
    mediaType: 'text/tab-separated-values',
    extensions: ['.tsv', '.tab'],
    loadReader: () => import('./csv/read.ts'),
  },
  xlsx: {
    label: 'XLSX',
    mediaType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    extensions: ['.xlsx', '.xlsm'],
    claims: isZip,
    loadReader: () => import('./xlsx/read.ts'),
    loadWriter: () => import('./xlsx/write.ts'),
  },
  json: {
    label: 'JSON',
    mediaType: 'application/json',
    extensions: ['.json'],
    claims: isJson,
    loadReader: () => import('./json/read.ts'),
    loadWriter: () => import('./json/write.ts'),
  },
  ndjson: {
    label: 'NDJSON',
    mediaType: 'application/x-ndjson',
    extensions: ['.ndjson', '.jsonl'],
    loadReader: () => import('./json/read.ts'),
  },
};

export function formatOf(bytes: Uint8Array, { format }: ReadOptions): Format {
  if (format) return FORMATS[format];
  return Object.values(FORMATS).find(({ claims }) => claims?.(bytes)) ?? FORMATS.csv;
}

/** `CSV, TSV, XLSX, JSON or NDJSON`. */
export const FORMAT_NAMES = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(
  Object.values(FORMATS).map(({ label }) => label),
);
