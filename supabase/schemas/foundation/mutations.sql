-- A client names each write with an id of its own making, so that a retry applies once:
--
--   if private.is_repeat(mutation) then return private.first_answer(mutation); end if;
--   …
--   return private.answer(mutation, result);
create table private.mutations (
  id uuid primary key,
  actor_id uuid,
  answer jsonb,
  expires_at timestamptz not null
);
create index mutations_expires_at_idx on private.mutations (expires_at);
alter table private.mutations enable row level security;

-- Claims the id. A retry that overtakes its original waits here until that one has ended.
create function private.is_repeat(mutation uuid, kept_for interval default '30 days')
returns boolean language plpgsql set search_path = '' as $$
begin
  if mutation is null then
    return false;
  end if;
  insert into private.mutations (id, actor_id, expires_at)
  values (mutation, auth.uid(), now() + kept_for)
  on conflict do nothing;
  return not found;
end $$;

create function private.first_answer(mutation uuid) returns jsonb language sql volatile set search_path = ''
return (
  select answer from private.mutations
  where id = mutation and actor_id is not distinct from auth.uid() and not private.owes_second_factor()
);

create function private.answer(mutation uuid, result jsonb)
returns jsonb language plpgsql set search_path = '' as $$
begin
  update private.mutations set answer = result where id = mutation;
  return result;
end $$;

-- For someone who gave up on a call: uses up its id, so that a copy which is still on its way does
-- nothing. Answers false if the call had applied already.
create function public.withdraw_mutation(mutation uuid)
returns boolean language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_passed_factor();
  -- Anyone can get a login, and only members may leave rows behind.
  perform private.is_repeat(mutation, '1 hour') from private.members where user_id = auth.uid() limit 1;
  return private.first_answer(mutation) is null;
end $$;
grant execute on function public.withdraw_mutation to authenticated;

-- A busy feed always leaves something to remove, so only a full step means more.
create function private.prune_mutations() returns boolean language plpgsql set search_path = '' as $$
declare
  ids uuid[];
  step integer;
begin
  select array_agg(id), private.step_length(array_agg(private.weight_of('') + coalesce(pg_column_size(answer), 0)))
  into ids, step
  from (select id, answer from private.mutations where expires_at < now() limit private.step_rows()) as expired;
  delete from private.mutations where id = any (ids[:step]);
  return coalesce(step < cardinality(ids), false) or step = private.step_rows();
end $$;
