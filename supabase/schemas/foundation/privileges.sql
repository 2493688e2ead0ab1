-- Tables and helpers live in `private`, which the API does not expose. `public` is the API:
-- views to read through, under the caller's row-level security, and functions to write with.
create schema private;
grant usage on schema private to authenticated;

-- A function or view is open only to those to whom it is granted, whatever a project's defaults.
alter default privileges in schema public revoke all on tables from anon, authenticated, service_role;
alter default privileges revoke execute on functions from public;
alter default privileges in schema public
  revoke execute on functions from anon, authenticated, service_role;
