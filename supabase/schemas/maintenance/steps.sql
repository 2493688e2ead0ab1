-- Work that grows with the data is done in steps, each well within Supabase's 8 s for a statement.
-- A row may hold ten bytes or a million, so a step is bounded by weight. It takes items until their
-- weight reaches this, and so always at least one.
create function private.step_weight() returns integer language sql immutable set search_path = ''
return 4000000;

-- A row's bytes, and as many again as it costs to find and write one. Its length is known without
-- reading it.
create function private.weight_of(content text) returns integer language sql immutable
return coalesce(octet_length(content), 0) + 200;

-- The most rows that a step can hold, by which a query stops early.
create function private.step_rows() returns integer language sql immutable set search_path = ''
return private.step_weight() / private.weight_of('');

-- How many of some items, taken in order, make one step.
create function private.step_length(weights integer[], room integer default private.step_weight())
returns integer language sql immutable set search_path = ''
return (
  select count(*)
  from (select sum(weight) over (rows unbounded preceding) - weight from unnest(weights) as weight) as item (taken)
  where taken < room
);
