import * as z from 'zod';
import type { WidgetSpec } from '../contract.ts';

export const MAX_TEXT_LENGTH = 10_000;

const schema = z.object({
  markdown: z.string().max(MAX_TEXT_LENGTH).default(''),
  align: z.enum(['start', 'center']).default('start'),
  large: z.boolean().default(false),
});
export type TextConfig = z.infer<typeof schema>;

export const textSpec: WidgetSpec<TextConfig> = {
  label: 'Text',
  description: 'A note or heading, in Markdown',
  needs: 'none',
  size: { w: 4, h: 3 },
  minSize: { w: 2, h: 2 },
  schema,
  version: 1,
  defaults: () => ({}),
  title: () => 'Note',
  queries: () => ({}),
  usedColumns: () => [],
};
