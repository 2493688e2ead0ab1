import * as z from 'zod/mini';
import type { WidgetSpec } from '../contract.ts';

const schema = z.object({
  fit: z._default(z.enum(['contain', 'cover']), 'contain'),
  description: z._default(z.string(), ''),
});
export type ImageConfig = z.infer<typeof schema>;

export const imageSpec: WidgetSpec<ImageConfig> = {
  label: 'Image',
  description: 'A picture from the file library',
  needs: 'image',
  size: { w: 3, h: 4 },
  minSize: { w: 1, h: 2 },
  schema,
  version: 1,
  defaults: () => ({}),
  title: () => 'Image',
  queries: () => ({}),
  usedColumns: () => [],
};
