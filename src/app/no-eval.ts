// Zod tries `eval` when it builds its first schema, which the Content-Security-Policy refuses and
// Firefox logs. So every entry point, workers included, imports this before anything else.
import * as z from 'zod';

z.config({ jitless: true });
