import * as z from 'zod/mini';
import type { WidgetSpec } from '../contract.ts';

const schema = z.object({
  /** Unbounded here, since two people's typing can add up to more than either may type. */
  markdown: z._default(z.string(), ''),
  align: z._default(z.enum(['start', 'center']), 'start'),
  large: z._default(z.boolean(), false),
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
