import type { User } from '@supabase/supabase-js';
import { useQuery } from '@tanstack/react-query';
import { useAtomValue } from 'jotai';
import { supabase } from '../backend/supabase.ts';
import { sessionAtom } from '../state/session.ts';
import { callAuth } from './auth-call.ts';

/** A session's own copy of the user misses what another device has changed in the last hour. */
export function usePresentUser(): User | undefined {
  const session = useAtomValue(sessionAtom);
  const { data } = useQuery({
    queryKey: ['user', session?.access_token, session?.user.updated_at],
    queryFn: ({ signal }) => callAuth(() => supabase.auth.getUser(), signal),
  });
  return data?.data.user ?? session?.user;
}
