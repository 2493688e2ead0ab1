import { createClient } from '@supabase/supabase-js';
import { createIngestHandler } from '../../../src/ingest/handler.ts';

// It holds no privilege of its own: SQL checks the feed key on every call.
const supabase = createClient(Deno.env.get('SUPABASE_URL')!, Deno.env.get('SUPABASE_ANON_KEY')!, {
  auth: { persistSession: false, autoRefreshToken: false },
});

Deno.serve(createIngestHandler({ rpc: (name, args) => supabase.rpc(name, args) }));
