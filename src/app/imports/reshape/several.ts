import * as z from 'zod/mini';
import type { ReadOptions } from '../../../formats/options.ts';
import type { Detected } from '../../../formats/types.ts';

/** What becomes of the other files and sheets. Stacking sheets is the reader's option `sheets`. */
export const severalSchema = z.object({
  /** Unset, each of the files that came together has its own preview. */
  files: z.optional(z.enum(['stacked', 'separate'])),
  /** Set if each of the workbook's sheets, but for these, goes to a dataset of its own. */
  separateSheetsBut: z.optional(z.array(z.string())),
  /** The sheets that were unticked from a stack. Next time's new ones are not among them. */
  stackedSheetsBut: z.optional(z.array(z.string())),
});
export type Several = z.infer<typeof severalSchema>;

/** Clears the options that point at rows and cells, for when other ones are read. */
export const NO_PLACES: ReadOptions = { rows: undefined, corrections: undefined };

/** Clears the options that suit one sheet only. */
export const FOR_ANOTHER_SHEET: ReadOptions = {
  ...NO_PLACES,
  headerRow: undefined,
  unpivot: undefined,
  year: undefined,
  fillDown: undefined,
};

export function visibleSheets({ format, sheets }: Detected): string[] {
  return format === 'xlsx' ? sheets.filter(({ hidden }) => !hidden).map(({ name }) => name) : [];
}

/** The sheets that follow the one in the preview, each to its own dataset. */
export function separateSheets({ separateSheetsBut }: Several, detected: Detected): string[] {
  if (!separateSheetsBut) return [];
  const left = [detected.sheet, ...separateSheetsBut];
  return visibleSheets(detected).filter((name) => !left.includes(name));
}

/** Next time's files have other names, so nothing would say which dataset each is for. */
export function lastingSeveral({ files, ...sheets }: Several): Several {
  return { ...(files === 'stacked' && { files }), ...sheets };
}

/** The words that all these names have, such as `Sales` for `Sales north` and `Sales south`. */
export function sharedName(names: string[]): string {
  const [first = [], ...others] = names.map((name) => name.split(' '));
  const shared = first.filter((word) => others.every((words) => words.includes(word)));
  return shared.join(' ') || 'Stacked files';
}
