/**
 * A backup is a gzipped tar of `manifest.json`, `tables/<index>.jsonl` and `objects/<hash>`.
 * It holds data and no schema: the migrations that it names rebuild that, on either database.
 */
import { z } from 'zod';
import { secretsSchema } from '../data-folder.ts';

export const FORMAT = 1;

export const manifestSchema = z.object({
  format: z.literal(FORMAT),
  createdAt: z.string(),
  migrations: z.array(z.string()),
  secrets: secretsSchema,
  tables: z.array(z.object({ name: z.string(), rows: z.number() })),
  sequences: z.array(z.object({ name: z.string(), value: z.string() })),
});

export type Manifest = z.infer<typeof manifestSchema>;
