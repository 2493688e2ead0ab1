import { createClient } from '@supabase/supabase-js';
import { openFileLink } from '../../../src/server/file-links.ts';
import { linkBackend } from './link-backend.ts';

// Only the secret key can sign for someone with no account. SQL says which object a token opens.
const key = Deno.env.get('SUPABASE_SERVICE_ROLE_KEY')!;
const auth = { persistSession: false, autoRefreshToken: false };
const backend = linkBackend(createClient(Deno.env.get('SUPABASE_URL')!, key, { auth }));

Deno.serve((request) => openFileLink(request, backend));
