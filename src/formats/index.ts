export { checkFileSize, FormatError, type Refusal, type RefusalCode } from './errors.ts';
export { EXPORT_FORMATS, exportBlob, exportChunks } from './export.ts';
export { ACCEPTED_TYPES, FORMAT_NAMES, FORMATS } from './list.ts';
export * from './options.ts';
export { assertSettled, readTable, summaryOf } from './read.ts';
export type * from './types.ts';
