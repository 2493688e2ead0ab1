-- What a runner reads and writes as it watches alerts. While nothing changes it writes nothing.

-- The rows that meet the condition of an alert on arrivals. `print` is a hash of a row's key, or
-- else its cells, by which it is known when an import gives it another id.
create table private.alert_rows (
  alert_id uuid references private.alerts on delete cascade,
  record_id bigint,
  print bigint not null,
  primary key (alert_id, record_id)
);
alter table private.alert_rows enable row level security;

-- A runner that is short of memory lets go of a workspace's alerts until a stream moves on from its
-- number in `positions`, or the clock calls for another look.
create unlogged table private.alert_rests (
  workspace_id uuid primary key references private.workspaces on delete cascade,
  positions jsonb not null,
  ends_at timestamptz
);
alter table private.alert_rests enable row level security;

create function private.alert_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspaces.id, 'true'::jsonb from private.workspaces
  where exists (select from private.alerts where workspace_id = workspaces.id) and not exists (
    select from private.alert_rests as rest
    where workspace_id = workspaces.id and coalesce(ends_at > now() + interval '30 seconds', true) and not exists (
      select from jsonb_each_text(positions) as held (stream, seq)
      left join private.streams on streams.id = held.stream::uuid
      where streams.seq is distinct from held.seq::bigint
    )
  )
$$;

-- `ends_at` is in milliseconds.
create function public.rest_alerts(lease uuid, positions jsonb, ends_at bigint default null)
returns void language plpgsql security definer set search_path = '' as $$
begin
  insert into private.alert_rests (workspace_id, positions, ends_at)
  values (private.hold_lease(lease), rest_alerts.positions, to_timestamp(rest_alerts.ends_at / 1000.0))
  on conflict (workspace_id) do update set positions = excluded.positions, ends_at = excluded.ends_at;
end $$;

create function public.read_watched_alerts(lease uuid, ids uuid[])
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
begin
  return (
    select coalesce(jsonb_agg(to_jsonb(shown) || jsonb_build_object(
      'revision', revision, 'state', state, 'last_record_id', last_record_id,
      'rows', (select coalesce(jsonb_agg(array[record_id, print]), '[]') from private.alert_rows where alert_id = id)
    )), '[]')
    from public.alerts as shown join private.alerts as kept using (id)
    where kept.workspace_id = workspace and id = any (ids)
  );
end $$;

-- Returns the destinations whose rows changed.
create function private.keep_check(alert private.alerts, outcome jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  message jsonb;
  changed uuid[] := '{}';
begin
  update private.alerts set
    revision = revision + 1, state = outcome -> 'state', status = outcome ->> 'status', summary = outcome ->> 'summary',
    status_since = case when status = outcome ->> 'status' then status_since else now() end
  where id = alert.id;

  delete from private.alert_rows
  where alert_id = alert.id and record_id in (select jsonb_array_elements(outcome #> '{rows, remove}')::bigint);
  insert into private.alert_rows (alert_id, record_id, print)
  select alert.id, (pair -> 0)::bigint, (pair -> 1)::bigint from jsonb_array_elements(outcome #> '{rows, put}') as pair
  on conflict (alert_id, record_id) do update set print = excluded.print;

  insert into private.alert_events (workspace_id, alert_id, type, lines, silence)
  select alert.workspace_id, alert.id, type, lines, silence
  from jsonb_to_recordset(outcome -> 'events') as (type text, lines text[], silence text);
  delete from private.alert_events where found and id in (
    select id from private.alert_events where alert_id = alert.id order by id desc offset 200
  );

  for message in select jsonb_array_elements(outcome -> 'messages') loop
    if not private.is_live_board(alert.board_id) then
      message := message || jsonb_build_object('path', format('/datasets/%s?alerts', alert.dataset_id));
    end if;
    changed := changed || private.post(alert.workspace_id, alert.destinations, message);
  end loop;
  return changed;
end $$;

-- `checks` is [{id, revision, state, status, summary, rows: {put, remove}, events, messages}]. A state
-- and its messages commit together, so none is lost or repeated. Answers the alerts that had
-- changed since that revision, and so took nothing.
create function public.record_alerts(lease uuid, checks jsonb)
returns uuid[] language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  outcome jsonb;
  alert private.alerts;
  refused uuid[] := '{}';
  alerts uuid[] := '{}';
  destinations uuid[] := '{}';
begin
  for outcome in select value from jsonb_array_elements(checks) order by value ->> 'id' loop
    select * into alert from private.alerts
    where id = (outcome ->> 'id')::uuid and workspace_id = workspace and revision = (outcome ->> 'revision')::integer
    for no key update;
    if not found then
      refused := refused || (outcome ->> 'id')::uuid;
      continue;
    end if;
    destinations := destinations || private.keep_check(alert, outcome);
    if (alert.status, alert.summary) is distinct from (outcome ->> 'status', outcome ->> 'summary') then
      alerts := alerts || alert.id;
    end if;
  end loop;

  if alerts || destinations <> '{}' then
    perform private.announce(
      workspace, private.entities('alerts', variadic alerts) || private.entities('destinations', variadic destinations)
    );
  end if;
  return refused;
end $$;

grant execute on function public.rest_alerts, public.read_watched_alerts, public.record_alerts to service_role;
