import * as z from 'zod/mini';
import { COLUMN_TYPES, numberFormatSchema, type ColumnDraft } from '../model/column.ts';

/** How an export describes a column, so that text such as `123` comes back as text. */
export const declaredColumnSchema = z.object({
  name: z.string(),
  type: z.enum(COLUMN_TYPES),
  format: z.optional(numberFormatSchema),
});

export function declarationOf({ name, type, format }: ColumnDraft): string {
  return JSON.stringify({ name, type, format });
}

/** Undefined unless the text is JSON that fits the schema. */
export function parseDeclaration<T>(text: string, schema: z.ZodMiniType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
