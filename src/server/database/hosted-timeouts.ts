/**
 * Ends a caller's statement when Supabase's API would. Only PostgreSQL can: PGlite has no timers.
 */
import type { Database, Session } from './database.ts';

/** How Lite and `asCaller` both take a role, which is the first parameter. */
const TAKES_ROLE = /^select set_config\('role', \$1/i;
const CALLS_FUNCTION = /^select (?:to_json\()?public\.(\w+)\(/;

const LIMIT_BY_ROLE = `
  select set_config('statement_timeout', case $1 when 'anon' then '3s' else '8s' end, true)`;

/** A function's own setting comes too late for the statement that calls it, so PostgREST sets it first. */
const LIMIT_BY_FUNCTION = `
  select set_config(option_name, option_value, true)
  from pg_proc, pg_options_to_table(proconfig)
  where pronamespace = 'public'::regnamespace and proname = $1 and option_name = 'statement_timeout'`;

function limited(session: Session): Session {
  return {
    ...session,
    async query(sql, parameters) {
      const called = CALLS_FUNCTION.exec(sql)?.[1];
      if (called) await session.query(LIMIT_BY_FUNCTION, [called]);
      if (TAKES_ROLE.test(sql)) await session.query(LIMIT_BY_ROLE, [parameters?.[0]]);
      return session.query(sql, parameters);
    },
  };
}

export function withHostedTimeouts(database: Database): Database {
  return {
    ...database,
    transaction: (work) => database.transaction((session) => work(limited(session))),
  };
}
