-- Answers {state, since, problem}. The state is "none" until a runner has first checked in, "away"
-- while none does, "behind" while something that is being watched is out of date, or "current".
create function private.runner_status(workspace uuid)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  away_since constant timestamptz := private.runners_away_since();
  behind_since timestamptz;
  problem text;
begin
  if not private.has_runner() then
    return '{"state": "none"}';
  elsif away_since is not null then
    return jsonb_build_object('state', 'away', 'since', away_since);
  end if;

  select min(since) into behind_since
  from private.audiences, private.boards_behind(audiences)
  where workspace_id = coalesce(workspace, workspace_id) and watched_until > now()
    and private.is_served(audiences)
    and greatest(since, watched_since) < now() - private.publishing_grace();
  select leases.problem into problem from private.leases
  where workspace_id = coalesce(workspace, workspace_id) and leases.problem is not null and ends_at > now();

  return jsonb_strip_nulls(jsonb_build_object(
    'state', case when behind_since is null and problem is null then 'current' else 'behind' end,
    'since', behind_since,
    'problem', problem
  ));
end $$;

create function public.read_runner_status(workspace uuid)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'viewer');
  return private.runner_status(workspace);
end $$;
grant execute on function public.read_runner_status to authenticated;

-- The same for the whole installation.
create function public.read_runner_health() returns jsonb
language sql stable security definer set search_path = ''
return private.runner_status(null);
grant execute on function public.read_runner_health to service_role;
