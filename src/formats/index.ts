// The clipboard helpers are imported from clipboard.ts, as they bring the CSV parser with them.
export * from './cells.ts';
export * from './compare.ts';
export { checkFileSize, FormatError, type FormatFault } from './errors.ts';
export * from './export.ts';
export * from './keys.ts';
export * from './list.ts';
export * from './match.ts';
export * from './options.ts';
export * from './read.ts';
export * from './renames.ts';
export { misfitsCsv } from './table/misfits.ts';
export type * from './types.ts';
