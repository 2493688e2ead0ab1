import { createClient } from '@supabase/supabase-js';
import { cleanUp } from './clean-up.ts';

// It holds no privilege of its own: it acts with its caller's key, and only the secret one will do.
Deno.serve(async (request) => {
  const key = request.headers.get('apikey');
  if (!key) return Response.json({ message: 'Send the secret key as "apikey".' }, { status: 401 });
  const auth = { persistSession: false, autoRefreshToken: false };
  return cleanUp(createClient(Deno.env.get('SUPABASE_URL')!, key, { auth }));
});
