import { afterAll } from 'vitest';
import { clientsFor } from '../../support/clients.ts';
import { fileServer } from '../helpers.ts';

/**
 * The tests in this folder use only the public clients and the fixture schema, so they hold any
 * Supabase to the same contract. `npm run test:contract` aims them at SUPABASE_URL.
 */
export async function contractBackend() {
  if (import.meta.env.MODE !== 'contract') return fileServer();
  const { SUPABASE_URL: url, SUPABASE_KEY: key } = process.env;
  if (!url || !key) throw new Error('Set SUPABASE_URL, and SUPABASE_KEY to its publishable key.');
  const clients = clientsFor(url, key);
  afterAll(clients.closeClients);
  return { url: url.replace(/\/$/, ''), key, ...clients };
}
