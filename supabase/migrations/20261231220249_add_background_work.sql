-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
alter table private.datasets add restored_at timestamptz;
alter table private.screens add notice jsonb;
-- End of the part by hand.

-- A runner watches each alert, and keeps here all that it must not forget.
create table private.alerts (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  dataset_id uuid not null,
  name text not null,
  -- Its question and its condition; see private.patched_rule.
  rule jsonb not null,
  destinations uuid[] not null,
  -- Where it was made. No foreign keys: it outlives both.
  board_id uuid,
  widget_id uuid,
  snoozed_until timestamptz,
  created_at timestamptz not null default now(),
  -- Raised by each save. `revision` is raised by a runner's writes too.
  version integer not null default 1,
  revision integer not null default 1,
  -- The database never looks inside. It is null until the alert has first been checked.
  state jsonb,
  -- Rows with greater ids have arrived since it began.
  last_record_id bigint not null,
  status text not null default 'new',
  status_since timestamptz not null default now(),
  summary text,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id) on delete cascade
);

create table private.alert_events (
  id bigint generated always as identity primary key,
  workspace_id uuid not null,
  alert_id uuid not null references private.alerts on delete cascade,
  type text not null,
  lines text[] not null,
  -- Why nobody was told at the time: "quiet", "snoozed" or "restored".
  silence text,
  happened_at timestamptz not null default now()
);

alter table private.alerts enable row level security;

alter table private.alert_events enable row level security;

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

-- A board that is sent on a schedule, by the workspace's clocks.
create table private.digests (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  board_id uuid not null,
  -- ISO weekdays, or else a day of the month. A month too short for it takes its last.
  days integer[] not null,
  day_of_month integer,
  time time not null,
  destinations uuid[] not null,
  created_at timestamptz not null default now(),
  due_at timestamptz not null,
  -- Someone has asked for one now.
  is_asked boolean not null default false,
  -- How many times it has been due or asked for.
  turn integer not null default 0,
  sent_at timestamptz,
  problem text,
  foreign key (workspace_id, board_id) references private.boards (workspace_id, id) on delete cascade
);

alter table private.digests enable row level security;

-- A tracker records a metric at the end of each hour, day or week, into an ordinary dataset. That has
-- the columns c1 (the period), c2 (the value) and, if it is by a column, c3 (the group).
create table private.trackers (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  dataset_id uuid not null,
  metric_id uuid not null,
  group_column text,
  every text not null check (every in ('hour', 'day', 'week')),
  history_id uuid not null unique references private.datasets on delete cascade,
  due_at timestamptz not null default now(),
  -- How many times it has been due. The first is at once, for the period that is running.
  turn integer not null default 0,
  -- Those recorded last time, so that one which has emptied is recorded as such.
  groups jsonb not null default '[]',
  recorded_at timestamptz,
  problem text,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id) on delete cascade
);

alter table private.trackers enable row level security;

-- Where messages go. Each member has an inbox and an email destination, which end with their
-- membership. The others belong to the workspace.
create table private.destinations (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid,
  kind text not null check (kind in ('inbox', 'email', 'slack', 'teams', 'discord', 'webhook', 'wall')),
  name text not null default '',
  -- All that members may know of where it leads: a host, or an email address.
  hint text,
  -- A wall with none is every screen.
  screen_id uuid references private.screens on delete cascade,
  -- Only a runner reads these two.
  url text,
  secret text,
  created_by uuid default auth.uid(),
  created_at timestamptz not null default now(),
  sent_at timestamptz,
  failing_since timestamptz,
  problem text,
  -- Whether the owners have been told that it is failing.
  is_reported boolean not null default false,
  -- It said that it is gone for good, and gets only tests.
  is_disabled boolean not null default false,
  is_testing boolean not null default false,
  foreign key (user_id, workspace_id) references private.members (user_id, workspace_id) on delete cascade
);

alter table private.destinations enable row level security;

-- A member's latest messages. Their inbox's row is on the workspace's stream, and says when to look.
create table private.inbox_messages (
  id bigint generated always as identity primary key,
  workspace_id uuid not null,
  user_id uuid not null,
  content jsonb not null,
  created_at timestamptz not null default now(),
  is_read boolean not null default false,
  foreign key (user_id, workspace_id) references private.members (user_id, workspace_id) on delete cascade
);

alter table private.inbox_messages enable row level security;

-- Messages that a runner has yet to deliver. Each destination gets its own in order, and each
-- keeps its id through every try.
create table private.outgoing_messages (
  id uuid primary key default gen_random_uuid(),
  number bigint generated always as identity,
  workspace_id uuid not null,
  destination_id uuid not null references private.destinations on delete cascade,
  content jsonb not null,
  -- Tried once, ahead of the rest.
  is_test boolean not null,
  created_at timestamptz not null default now(),
  attempts integer not null default 0,
  due_at timestamptz not null default now()
);

alter table private.outgoing_messages enable row level security;

-- A browser cannot fetch a source, so a runner does, and leaves the file here for whoever asked.
create unlogged table private.source_previews (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  user_id uuid not null default auth.uid(),
  link jsonb,
  -- {problem}, or {name, fingerprint, chunks}. Null until the runner is done.
  outcome jsonb,
  starts integer not null default 0,
  created_at timestamptz not null default now()
);

alter table private.source_previews enable row level security;

create unlogged table private.source_preview_chunks (
  preview_id uuid references private.source_previews on delete cascade,
  number integer,
  base64 text not null,
  primary key (preview_id, number)
);

alter table private.source_preview_chunks enable row level security;

-- A linked source is a feed that a runner fetches. A dataset has at most one, or one for each part.
create table private.linked_sources (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null,
  dataset_id uuid not null,
  part text,
  -- See links.sql.
  link jsonb not null,
  shown_link jsonb not null,
  mode text not null,
  span_column text,
  -- The reader's options.
  read jsonb not null,
  every_seconds integer not null,
  created_by uuid default auth.uid(),
  created_at timestamptz not null default now(),
  -- Raised by each save, which fences off a pull that is under way.
  version integer not null default 1,
  -- Of the last content that was taken: {fingerprint, header, rows}.
  taken jsonb,
  next_pull_at timestamptz not null default now(),
  -- Set while a pull is under way, and `starts` counts those in a row that never ended.
  started_at timestamptz,
  starts integer not null default 0,
  pulled_at timestamptz,
  failing_since timestamptz,
  failures integer not null default 0,
  problem text,
  -- Whether the problem is in the content, which a person can look at and accept.
  needs_review boolean not null default false,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id) on delete cascade
);

alter table private.linked_sources enable row level security;

create index alerts_workspace_id_dataset_id_idx on private.alerts (workspace_id, dataset_id);

create index alert_events_alert_id_idx on private.alert_events (alert_id, id);

create policy "Members see their workspace's alerts" on private.alerts
for select to authenticated using (private.role_in(workspace_id) is not null);

create policy "Members see their alerts' history" on private.alert_events
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.alerts with (security_invoker) as
select
  id, workspace_id, dataset_id, name, rule, destinations, board_id, widget_id, snoozed_until, created_at, version,
  status, status_since, summary
from private.alerts;

create view public.alert_events with (security_invoker) as
select id, workspace_id, alert_id, type, lines, silence, happened_at from private.alert_events;

-- Tells the workspace of a deleted row of the view that the trigger names, whatever deleted it.
create function private.unlist()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.announce(old.workspace_id, private.entities(tg_argv[0], old.id));
  return null;
end $$;

create trigger unlist after delete on private.alerts
for each row execute function private.unlist('alerts');

create function private.check_condition(rule jsonb) returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(422, format('An alert''s "%s" must be %s.', key, case
    when wanted = 'object' then 'an object' when wanted = 'boolean' then 'true or false' else 'a number'
  end))
  from jsonb_each(rule) join (values
    ('object', '{measure, filter, range, quiet, format}'::text[]), ('number', '{above, below, goal, for_seconds}'),
    ('boolean', '{celebrates, tells_no_data, workingDays}')
  ) as types (wanted, keys) on key = any (keys)
  where jsonb_typeof(value) <> wanted;

  if rule ->> 'when' not in ('limit', 'behind', 'reached', 'row', 'late') then
    perform private.refuse(422, 'An alert''s "when" is limit, behind, reached, row or late.');
  elsif rule ->> 'when' = 'limit' and not rule ?| '{above, below}' then
    perform private.refuse(422, 'The alert needs a limit: "above", "below" or both.');
  elsif rule ->> 'when' = 'limit' and rule -> 'above' < rule -> 'below' then
    perform private.refuse(422, 'Every value is above the one limit or below the other, so the alert would always fire.');
  elsif (rule -> 'for_seconds')::numeric not between 0 and 604800 then
    perform private.refuse(422, 'An alert can wait from no time at all to a week.');
  elsif rule ? 'quiet' and not coalesce(
    rule #>> '{quiet, from}' ~ '^([01]\d|2[0-3]):[0-5]\d$' and rule #>> '{quiet, to}' ~ '^([01]\d|2[0-3]):[0-5]\d$'
      and rule #> '{quiet, from}' <> rule #> '{quiet, to}', false
  ) then
    perform private.refuse(422, 'Quiet hours need two different times, such as {"from": "22:00", "to": "07:00"}.');
  end if;
end $$;

-- Checks against the dataset only what `patch` names, as private.patched_metric does.
create function private.patched_rule(dataset private.datasets, before jsonb, patch jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  rule constant jsonb := '{"when": "limit"}'::jsonb || (
    select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(before || patch)
    where value <> 'null' and key = any ('{
      measure, filter, range, dateColumn, groupBy, format, goal, direction, workingDays,
      when, above, below, for_seconds, quiet, celebrates, tells_no_data
    }')
  );
begin
  if length(rule::text) > 20000 then
    perform private.refuse(413, 'An alert''s definition can have at most 20,000 characters.');
  end if;
  perform private.check_condition(rule);
  perform private.check_filter_depth(rule, before);
  if patch ->> 'measure' is not null then
    perform private.check_measure(dataset, rule -> 'measure');
    perform private.refuse(409, 'That metric was deleted, or is not this dataset''s.')
    from private.inputs_of_metric(rule) as id where not dataset.metrics @> jsonb_build_array(jsonb_build_object('id', id));
  end if;
  perform private.require_column(dataset, id #>> '{}', null, 'to filter by')
  from jsonb_path_query(patch, '$.filter.**.column') as id;
  if patch ->> 'dateColumn' is not null then
    perform private.require_column(dataset, rule ->> 'dateColumn', '{date, datetime}', 'of dates');
  end if;
  if patch ->> 'groupBy' is not null then
    perform private.require_column(dataset, rule ->> 'groupBy', '{text, number, boolean}', 'to group by');
  end if;
  return rule;
end $$;

-- What an alert's state is about. While that stays the same, a change to it repeats no message.
create function private.subject_of(rule jsonb) returns jsonb language sql immutable set search_path = ''
return jsonb_build_array(rule -> 'when', rule -> 'groupBy', case
  when rule ->> 'when' = 'row' then jsonb_build_array(rule -> 'filter', rule -> 'range', rule -> 'dateColumn')
end);

-- With an id, changes the fields that are given. Null takes one away. A new alert with no
-- `destinations` goes to the caller's inbox.
create function public.save_alert(dataset uuid, alert jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  before private.alerts;
  saved private.alerts;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if jsonb_typeof(alert) is distinct from 'object' then
    perform private.refuse(400, 'The alert must be an object with a name and a condition.');
  elsif alert ->> 'id' is not null then
    select * into before from private.alerts
    where workspace_id = target.workspace_id and dataset_id = dataset and id::text = lower(alert ->> 'id') for no key update;
    if not found then
      perform private.refuse(409, 'That alert has been deleted.');
    end if;
  elsif (select count(*) from private.alerts where workspace_id = target.workspace_id) >= 2000 then
    perform private.refuse(413, 'A workspace can have at most 2,000 alerts.');
  end if;

  saved.id := coalesce(before.id, gen_random_uuid());
  saved.name := private.checked_name(coalesce(alert ->> 'name', before.name), 'alert');
  saved.rule := private.patched_rule(target, coalesce(before.rule, '{}'), alert);
  saved.snoozed_until := case when alert ? 'snoozed_until' then (alert ->> 'snoozed_until')::timestamptz else before.snoozed_until end;
  saved.destinations := coalesce(
    case when alert ->> 'destinations' is not null then
      private.checked_destinations(target.workspace_id, alert -> 'destinations', before.destinations)
    end,
    before.destinations,
    array(select id from private.destinations where workspace_id = target.workspace_id and user_id = auth.uid() and kind = 'inbox')
  );
  select id, board_id into saved.widget_id, saved.board_id from private.widgets
  where dataset_id = dataset and id = (alert ->> 'widget')::uuid;

  insert into private.alerts as kept (
    id, workspace_id, dataset_id, name, rule, destinations, board_id, widget_id, snoozed_until, last_record_id
  ) values (
    saved.id, target.workspace_id, dataset, saved.name, saved.rule, saved.destinations, saved.board_id, saved.widget_id,
    saved.snoozed_until, target.last_record_id
  ) on conflict (id) do update set
    name = excluded.name, rule = excluded.rule, destinations = excluded.destinations,
    snoozed_until = excluded.snoozed_until, version = kept.version + 1, revision = kept.revision + 1;
  if private.subject_of(saved.rule) <> private.subject_of(coalesce(before.rule, saved.rule)) then
    update private.alerts
    set state = null, last_record_id = target.last_record_id, status = default, status_since = default, summary = null
    where id = saved.id;
    delete from private.alert_rows where alert_id = saved.id;
  end if;

  -- A runner that has the workspace hears of it on the stream.
  if not exists (select from private.leases where workspace_id = target.workspace_id)
    or not exists (select from private.alerts where workspace_id = target.workspace_id and id <> saved.id)
  then
    perform private.wake_runners();
  end if;
  return private.announce(target.workspace_id, private.entities('alerts', saved.id), mutation, jsonb_build_object('id', saved.id));
end $$;

-- Safe to repeat.
create function public.delete_alert(dataset uuid, alert uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_dataset(dataset);
  delete from private.alerts where id = alert and dataset_id = dataset;
  return jsonb_build_object('id', alert);
end $$;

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

create or replace function private.checked_column(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  name text := btrim(definition ->> 'name');
begin
  if coalesce(name, '') = '' then
    perform private.refuse(422, 'Every column needs a name.');
  end if;
  if coalesce(definition ->> 'type', '') not in ('text', 'number', 'boolean', 'date', 'datetime') then
    perform private.refuse(422, format(
      'The type of "%s" must be text, number, boolean, date or datetime.', name
    ));
  end if;
  if jsonb_typeof(definition -> 'format') not in ('object', 'null') or length(definition::text) > 10000 then
    perform private.refuse(422, format(
      'The name, format or formula of "%s" is malformed or too long.', left(name, 80)
    ));
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'id', definition -> 'id',
    'name', name,
    'type', definition -> 'type',
    'format', definition -> 'format',
    'formula', definition ->> 'formula',
    'lookup', private.checked_lookup(definition),
    'recorded', case when jsonb_typeof(definition -> 'recorded') = 'object' then definition -> 'recorded' end
  ));
end $$;

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names, part_column, parts, metrics,
  restored_at
from private.datasets
join private.streams using (id)
where not is_draft;

create index digests_workspace_id_board_id_idx on private.digests (workspace_id, board_id);

create policy "Members see their workspace's digests" on private.digests
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.digests with (security_invoker) as
select id, workspace_id, board_id, days, day_of_month, left(time::text, 5) as time, destinations, due_at, is_asked, sent_at, problem
from private.digests;

-- A time that clocks skip comes an hour later, and one that they repeat comes once.
create function private.next_digest_at(digest private.digests, after timestamptz)
returns timestamptz language sql stable set search_path = '' as $$
  select min((day + digest.time) at time zone time_zone)
  from private.workspaces, generate_series(0, 62) as step, cast((after at time zone time_zone)::date + step as date) as day
  where id = digest.workspace_id and (day + digest.time) at time zone time_zone > after and case
    when digest.day_of_month is null then extract(isodow from day) = any (digest.days)
    else extract(day from day) = digest.day_of_month or extract(day from day + 1) = 1 and extract(day from day) < digest.day_of_month
  end
$$;

create function private.reschedule()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  update private.digests set due_at = private.next_digest_at(digests, now()) where workspace_id = new.id and due_at > now();
  update private.trackers set due_at = private.period_end(every, private.calendar_of(new.id), now())
  where workspace_id = new.id and due_at > now();
  return null;
end $$;

create trigger reschedule after update on private.workspaces
for each row when ((old.time_zone, old.week_start) <> (new.time_zone, new.week_start))
execute function private.reschedule();

create function private.patched_digest(digest private.digests, patch jsonb)
returns private.digests language plpgsql set search_path = '' as $$
begin
  if patch ->> 'time' !~ '^([01]?\d|2[0-3]):[0-5]\d$' then
    perform private.refuse(422, 'A digest needs a time of day, such as 08:00.');
  elsif jsonb_typeof(patch -> 'days') <> 'array' or not '[1, 2, 3, 4, 5, 6, 7]' @> (patch -> 'days')
    or patch ->> 'day_of_month' !~ '^([1-9]|[12]\d|3[01])$'
  then
    perform private.refuse(422, '"days" lists weekdays from 1 (Monday) to 7, and "day_of_month" is from 1 to 31.');
  end if;
  digest.time := coalesce((patch ->> 'time')::time, digest.time, '08:00');
  digest.day_of_month := case when patch ? 'day_of_month' then (patch ->> 'day_of_month')::integer else digest.day_of_month end;
  digest.days := case
    when patch ? 'days' then array(select distinct jsonb_array_elements(patch -> 'days')::integer order by 1)
    else coalesce(digest.days, '{1}')
  end;
  if digest.days = '{}' and digest.day_of_month is null then
    perform private.refuse(422, 'Choose at least one day.');
  end if;

  if patch ? 'destinations' or digest.destinations is null then
    digest.destinations := private.checked_destinations(digest.workspace_id, patch -> 'destinations', digest.destinations);
    if digest.destinations = '{}' then
      perform private.refuse(422, 'Choose who gets the digest.');
    end if;
    perform private.refuse(422, 'A digest goes to members'' email, to a chat or to a webhook.')
    from private.destinations
    where id = any (digest.destinations) and (kind in ('inbox', 'wall') or kind = 'email' and user_id is null);
  end if;
  return digest;
end $$;

-- `digest` is {days, day_of_month, time, destinations}. With an id, it changes the fields that are given.
create function public.save_digest(board uuid, digest jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.edit_board(board);
  saved private.digests;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if digest ->> 'id' is not null then
    select * into saved from private.digests where board_id = board and id::text = lower(digest ->> 'id') for no key update;
    if not found then
      perform private.refuse(409, 'That digest has been deleted.');
    end if;
  elsif (select count(*) from private.digests where workspace_id = target.workspace_id and board_id = board) >= 20 then
    perform private.refuse(413, 'A board can have at most 20 digests.');
  end if;
  saved.workspace_id := target.workspace_id;
  saved := private.patched_digest(saved, digest);

  insert into private.digests (id, workspace_id, board_id, days, day_of_month, time, destinations, due_at)
  values (
    coalesce(saved.id, gen_random_uuid()), saved.workspace_id, board, saved.days, saved.day_of_month, saved.time,
    saved.destinations, private.next_digest_at(saved, now())
  ) on conflict (id) do update set
    days = excluded.days, day_of_month = excluded.day_of_month, time = excluded.time,
    destinations = excluded.destinations, due_at = excluded.due_at
  returning id into saved.id;
  return private.answer(mutation, jsonb_build_object('id', saved.id));
end $$;

create function private.workspace_of_digest(digest uuid, needed private.role)
returns uuid language plpgsql set search_path = '' as $$
declare
  workspace constant uuid := (select workspace_id from private.digests where id = digest);
begin
  perform private.require_role(workspace, needed, 'digest');
  return workspace;
end $$;

create function public.delete_digest(digest uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.workspace_of_digest(digest, 'editor');
  delete from private.digests where id = digest;
  return private.answer(mutation, jsonb_build_object('id', digest));
end $$;

-- Any member starts or stops their own copy.
create function public.subscribe_to_digest(digest uuid, subscribed boolean)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.workspace_of_digest(digest, 'viewer');
  own constant uuid :=
    (select id from private.destinations where workspace_id = workspace and user_id = auth.uid() and kind = 'email');
begin
  update private.digests set destinations = array_remove(destinations, own) || case when subscribed then array[own] end
  where id = digest;
  delete from private.outgoing_messages
  where subscribed is not true and destination_id = own and content #>> '{data, digest}' = digest::text;
  return jsonb_build_object('id', digest);
end $$;

create function public.send_digest(digest uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.workspace_of_digest(digest, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_runner('Digests');
  update private.digests set is_asked = true where id = digest;
  perform private.wake_runners();
  return private.answer(mutation, jsonb_build_object('id', digest));
end $$;

create function private.digest_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(jsonb_build_object(
    'id', id, 'turn', turn, 'board', board_id,
    'dueAt', round(extract(epoch from case when is_asked then now() else due_at end) * 1000)
  ))
  from private.digests where (is_asked or due_at <= now()) and private.is_live_board(board_id) group by workspace_id
$$;

-- The path of a link to the board as it is now, or null while sharing is off.
create function private.frozen_path(digest private.digests, name text)
returns text language plpgsql set search_path = '' as $$
declare
  board private.boards;
  share private.shares;
begin
  select boards.* into board from private.boards join private.workspaces on workspaces.id = workspace_id
  where boards.id = digest.board_id and allows_sharing for no key update of boards;
  if not found then
    return null;
  end if;
  share.name := left(name, 200);
  share.is_frozen := true;
  share.expires_at := now() + interval '35 days';
  share.creator_name := 'A digest';
  return '/share/' || (private.add_share(board, share)).token;
end $$;

-- Takes one turn's `message`, or else the `problem` for which there is none. Safe to repeat.
create function public.record_digest(
  lease uuid, digest uuid, turn integer, message jsonb default null, problem text default null
) returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  due private.digests;
begin
  update private.digests as kept set
    turn = kept.turn + 1, is_asked = false, problem = left(record_digest.problem, 500),
    due_at = private.next_digest_at(kept, now())
  where id = digest and workspace_id = workspace and kept.turn = record_digest.turn
  returning * into due;
  if found and message is not null and exists (select from private.destinations where id = any (due.destinations)) then
    update private.digests set sent_at = now() where id = digest;
    perform private.post(workspace, due.destinations, message || jsonb_strip_nulls(
      jsonb_build_object('path', private.frozen_path(due, message ->> 'title'))
    ));
  end if;
end $$;

create function private.begin_feed_import(
  feed_key private.feed_keys, import uuid, mode text, source text, new_columns jsonb, key_columns text[],
  part_column text, part text, span text
) returns jsonb language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  plan private.imports;
begin
  if mode = 'rewrite' then
    perform private.refuse(400, 'The mode must be append, merge, mirror or replace.');
  end if;
  plan := private.plan_import(
    dataset, import, mode, source, private.column_additions(dataset, new_columns), null
  );
  plan := private.confine_import(
    dataset, plan, part_column, private.feed_part(feed_key, dataset, part_column, part), span
  );
  plan.key_columns := private.feed_key_columns(dataset, plan.columns, key_columns, plan.part_column);
  plan.actor_name := feed_key.label;
  plan.feed_key_id := feed_key.id;
  return private.begin_import(dataset, plan);
end $$;

create or replace function public.begin_feed_import(
  key text,
  import uuid,
  mode text,
  source text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  part_column text default null,
  part text default null,
  span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  return private.begin_feed_import(
    private.open_feed(key), import, mode, source, new_columns, key_columns, part_column, part, span
  );
end $$;

-- What a sender must know to read its data.
create function private.feed_target(dataset private.datasets, part text)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'name', dataset.name,
    'columns', jsonb_path_query_array(dataset.columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
    'former_names', dataset.former_names,
    'key_columns', dataset.key_columns,
    'part_column', dataset.part_column,
    'part', part,
    'is_empty', dataset.row_count = 0,
    'time_zone', time_zone
  )
  from private.workspaces where id = dataset.workspace_id
$$;

-- The same, with an `answer` if the request was made before.
create or replace function public.describe_feed(key text, idempotency_key text default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.find_feed_key(key);
begin
  perform private.check_feed_rate(feed_key);
  return (
    select private.feed_target(datasets, feed_key.part) || jsonb_build_object('answer', (
      select answer from private.mutations where id = private.feed_mutation(datasets.id, idempotency_key)
    ))
    from private.datasets where datasets.id = feed_key.dataset_id
  );
end $$;

create index trackers_workspace_id_dataset_id_idx on private.trackers (workspace_id, dataset_id);

create policy "Members see their workspace's trackers" on private.trackers
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.trackers with (security_invoker) as
select id, workspace_id, dataset_id, metric_id, group_column, every, history_id, due_at, recorded_at, problem
from private.trackers;

-- The end of the hour, day or week that holds a moment. An hour that clocks repeat is two hours.
create function private.period_end(every text, calendar jsonb, moment timestamptz)
returns timestamptz language sql stable set search_path = ''
return (
  select case
    when every = 'hour' then date_trunc('hour', moment, zone) + interval '1 hour'
    when every = 'day' then (day + 1)::timestamp at time zone zone
    else (day + 7 - (extract(isodow from day)::integer - (calendar ->> 'weekStart')::integer + 7) % 7)::timestamp at time zone zone
  end
  from (select calendar ->> 'timeZone', (moment at time zone (calendar ->> 'timeZone'))::date) as here (zone, day)
);

-- A metric names its history, so that widgets find it: that of its total, or else its oldest.
create function private.note_history()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  changed constant private.trackers := case when tg_op = 'DELETE' then old else new end;
  dataset constant private.datasets := private.lock_dataset(changed.dataset_id);
  history constant jsonb := (
    select jsonb_build_object('history', jsonb_build_object('dataset', history_id, 'every', every, 'isGrouped', group_column is not null))
    from private.trackers join private.datasets on datasets.id = history_id
    where dataset_id = changed.dataset_id and metric_id = changed.metric_id
    order by group_column is not null, created_at limit 1
  );
begin
  if dataset.metrics @> jsonb_build_array(jsonb_build_object('id', changed.metric_id)) then
    perform private.set_metrics(dataset, to_jsonb(array(
      select case when metric ->> 'id' = changed.metric_id::text then (metric - 'history') || coalesce(history, '{}') else metric end
      from jsonb_array_elements(dataset.metrics) with ordinality as listed (metric, place) order by place
    )), null);
  end if;
  return null;
end $$;

create trigger note_history after insert or delete on private.trackers
for each row execute function private.note_history();

-- Answers {id, dataset}, which is the new dataset of its history.
create function public.track_metric(
  dataset uuid, metric uuid, every text default 'day', group_by text default null, mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  metric_name constant text :=
    jsonb_path_query_first(target.metrics, '$[*] ? (@.id == $id).name', jsonb_build_object('id', metric)) #>> '{}';
  period_name constant text := initcap(every);
  group_name text;
  value_name text := metric_name;
  tracker private.trackers;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if metric_name is null then
    perform private.refuse(409, 'That metric has been deleted.');
  elsif coalesce(every, '') not in ('hour', 'day', 'week') then
    perform private.refuse(422, 'A metric is recorded each hour, day or week.');
  elsif exists (
    select from private.trackers
    where dataset_id = dataset and metric_id = metric and group_column is not distinct from group_by
  ) then
    perform private.refuse(409, format('"%s" is tracked that way already.', metric_name));
  elsif group_by is not null then
    group_name := private.require_column(target, group_by, '{text, number, boolean}', 'to group by') ->> 'name';
    group_name := group_name || case when group_name = period_name then ' (group)' else '' end;
  end if;
  value_name := value_name || case when value_name in (period_name, group_name) then ' (value)' else '' end;

  tracker.history_id := public.create_dataset(
    target.workspace_id,
    left(metric_name, 120) || coalesce(' by ' || left(group_name, 60), '') || ': history',
    jsonb_build_array(
      jsonb_build_object(
        'name', period_name, 'type', case when every = 'hour' then 'datetime' else 'date' end,
        'recorded', jsonb_build_object('every', every)
      ),
      jsonb_build_object('name', value_name, 'type', 'number', 'recorded', '{"at": "c1"}'::jsonb)
    ) || case when group_name is null then '[]' else jsonb_build_object('name', group_name, 'type', 'text') end,
    array_remove(array[period_name, group_name], null)
  );
  insert into private.trackers (workspace_id, dataset_id, metric_id, group_column, every, history_id)
  values (target.workspace_id, dataset, metric, group_by, every, tracker.history_id) returning * into tracker;
  perform private.wake_runners();
  return private.answer(mutation, jsonb_build_object('id', tracker.id, 'dataset', tracker.history_id));
end $$;

-- What was recorded stays. Safe to repeat.
create function public.stop_tracking(dataset uuid, tracker uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_dataset(dataset);
  delete from private.trackers where id = tracker and dataset_id = dataset;
  return jsonb_build_object('id', tracker);
end $$;

create function private.recording_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(jsonb_strip_nulls(jsonb_build_object(
    'id', id, 'turn', turn, 'dataset', dataset_id, 'metric', metric_id, 'groupBy', group_column, 'every', every,
    'dueAt', round(extract(epoch from due_at) * 1000), 'groups', groups
  )))
  from private.trackers where due_at <= now() group by workspace_id
$$;

-- `recording` is {rows, format, addsUp}, with rows as cells by column id.
create function private.write_history(tracker private.trackers, recording jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  history private.datasets := private.lock_dataset(tracker.history_id);
  described constant jsonb := jsonb_strip_nulls(jsonb_build_object(
    'id', 'c2', 'recorded', jsonb_build_object('at', 'c1', 'addsUp', recording -> 'addsUp'),
    'format', case when tracker.recorded_at is null then recording -> 'format' end
  ));
begin
  if not history.columns @> jsonb_build_array(described) then
    perform private.change_columns(history, jsonb_build_array(described));
    history := private.lock_dataset(history.id);
  end if;
  perform private.publish_records(
    history, private.write_feed_rows(history, 'merge', recording -> 'rows') - 'notice', by_hand => false
  );
  perform private.list_dataset(history.id);
  update private.trackers set recorded_at = now(), groups = jsonb_path_query_array(recording, '$.rows[*].c3')
  where id = tracker.id;
end $$;

-- Takes one turn's `recording`, or else the `problem` that leaves a gap. Safe to repeat.
create function public.record_history(
  lease uuid, tracker uuid, turn integer, recording jsonb default null, problem text default null
) returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  due private.trackers;
begin
  perform private.lock_dataset(history_id) from private.trackers where id = tracker and workspace_id = workspace;
  update private.trackers as kept set
    turn = kept.turn + 1, problem = left(record_history.problem, 500),
    due_at = private.period_end(every, private.calendar_of(workspace), now())
  where id = tracker and workspace_id = workspace and kept.turn = record_history.turn
  returning * into due;
  if found and recording is not null then
    begin
      perform private.write_history(due, recording);
    exception when sqlstate 'PT400' or sqlstate 'PT409' or sqlstate 'PT413' or sqlstate 'PT422' then
      update private.trackers set problem = 'Its dataset did not take the value. ' || sqlerrm where id = tracker;
    end;
  end if;
end $$;

-- An import that changes nothing makes no generation, and so uses up no restore point.
create or replace function private.commit_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  is_change boolean := private.changes_anything(import, dataset);
  parts_before jsonb := dataset.parts;
  settled bigint[];
  expired uuid[] := '{}';
  moment constant timestamptz := clock_timestamp();
begin
  update private.datasets set
    generation = case when is_change then import.generation else generation end,
    columns = import.columns,
    former_names = private.former_names_after(dataset, import),
    key_columns = import.key_columns,
    part_column = import.part_column,
    parts = private.parts_after(dataset, import),
    row_count = row_count + import.added - import.removed,
    import_id = null,
    is_draft = false,
    updated_at = moment,
    restored_at = case when import.mode = 'restore' then moment else restored_at end,
    delivered_at = case when private.is_delivery(import) then now() else delivered_at end
  where id = dataset.id
  returning * into dataset;
  perform private.check_row_limit(dataset.row_count);

  delete from private.import_steps where import_id = import.id and kind = 'keys';
  settled := array(select unnest(record_ids) from private.import_steps where import_id = import.id and kind = 'overlaps');
  perform private.publish_dataset(dataset.id, case when is_change then private.import_change(import, settled) else '{}' end);
  delete from private.import_steps where import_id = import.id;

  if is_change then
    expired := private.keep_restore_point(import);
  end if;
  update private.imports set
    status = 'committed',
    generation = case when is_change then generation end,
    ended_at = dataset.updated_at,
    row_count = dataset.row_count,
    known_parts = parts_before
  where id = import.id
  returning * into import;
  perform private.announce(import.workspace_id, private.entities('imports', variadic import.id || expired));
  return import;
end $$;

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails or
-- runs out of time is undone and named in "failures", and the others' work stands.
create or replace function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_notes,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.prune_shares,
    private.prune_messages,
    private.prune_source_previews,
    private.forget_runners,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards,
    private.orphaned_objects
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  files jsonb := '[]';
  failures text[] := '{}';
begin
  delete from private.slow_chores where rests_until < now();
  foreach chore in array chores loop
    continue when exists (select from private.slow_chores where name = chore::text);
    begin
      if chore = 'private.orphaned_objects'::regproc then
        files := private.orphaned_objects();
      else
        execute format('select %s()', chore) into has_more;
        more := more or has_more;
      end if;
    exception
      -- The timeout strikes only once, so the chores that are left wait for a call with a new one.
      when query_canceled then
        failures := failures || format('%s: %s', chore, sqlerrm);
        insert into private.slow_chores (name, rests_until)
        values (chore::text, clock_timestamp() + interval '45 seconds') on conflict do nothing;
        more := true;
        exit;
      when others then
        failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', files, 'failures', failures);
end $$;

create index destinations_workspace_id_idx on private.destinations (workspace_id);

create index destinations_user_id_idx on private.destinations (user_id, workspace_id);

create index destinations_screen_id_idx on private.destinations (screen_id);

create policy "Members see their workspace's destinations" on private.destinations
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.destinations with (security_invoker) as
select id, workspace_id, user_id, kind, name, hint, screen_id, sent_at, failing_since, problem, is_disabled, is_testing
from private.destinations;

create function private.add_own_destinations()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  added uuid[];
begin
  with own as (
    insert into private.destinations (workspace_id, user_id, kind)
    values (new.workspace_id, new.user_id, 'inbox'), (new.workspace_id, new.user_id, 'email')
    returning id
  )
  select array(table own) into added;
  perform private.announce(new.workspace_id, private.entities('destinations', variadic added));
  return null;
end $$;

create trigger add_own_destinations after insert on private.members
for each row execute function private.add_own_destinations();

create trigger unlist after delete on private.destinations
for each row execute function private.unlist('destinations');

-- Null for anything that is not a web address with a host.
create function private.host_of(url text) returns text language sql immutable set search_path = ''
return substring(url from '(?i)^https?://(?:[^/?#\s]*@)?((?:[^/?#@:\s]+|\[[0-9a-f:.]+\])(?::\d+)?)(?:[/?#]\S*)?$');

create function private.patched_destination(destination private.destinations, patch jsonb)
returns private.destinations language plpgsql set search_path = '' as $$
begin
  destination.name := private.checked_name(coalesce(patch ->> 'name', destination.name), 'destination');
  case destination.kind
    when 'slack', 'teams', 'discord', 'webhook' then
      destination.url := coalesce(btrim(patch ->> 'url'), destination.url);
      destination.hint := private.host_of(destination.url);
      if destination.hint is null or length(destination.url) > 2000 then
        perform private.refuse(422, 'The address must start with https:// or http://, and have no spaces.');
      end if;
    when 'email' then
      destination.hint := coalesce(btrim(patch ->> 'address'), destination.hint, '');
      if destination.hint !~ '^[^\s@,;<>"]+@[^\s@,;<>"]+$' or length(destination.hint) > 254 then
        perform private.refuse(422, 'Give one email address, such as team@example.com.');
      end if;
    when 'wall' then
      if patch ? 'screen' then
        select id into destination.screen_id from private.screens
        where workspace_id = destination.workspace_id and id::text = lower(patch ->> 'screen');
        if not found and patch ->> 'screen' is not null then
          perform private.refuse(409, 'That screen is no longer paired.');
        end if;
      end if;
    else
      perform private.refuse(422, 'A destination''s kind is email, slack, teams, discord, webhook or wall.');
  end case;
  return destination;
end $$;

-- With an id, changes the fields that are given. Answers {id}, and for a webhook whose address is
-- new the `secret` that signs its messages, which cannot be read again.
create function public.save_destination(workspace uuid, destination jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  before private.destinations;
  saved private.destinations;
  new_secret text;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation, kept_for => '10 minutes') then
    return private.first_answer(mutation);
  end if;
  if destination ->> 'id' is not null then
    select * into before from private.destinations
    where workspace_id = workspace and id::text = lower(destination ->> 'id') and user_id is null for no key update;
    if not found then
      perform private.refuse(409, 'That destination has been deleted.');
    end if;
  elsif (select count(*) from private.destinations where workspace_id = workspace and user_id is null) >= 100 then
    perform private.refuse(413, 'A workspace can have at most 100 destinations.');
  else
    before.id := gen_random_uuid();
    before.workspace_id := workspace;
    before.kind := destination ->> 'kind';
  end if;

  saved := private.patched_destination(before, destination);
  if saved.kind = 'webhook' and saved.url is distinct from before.url then
    new_secret := 'whsec_' || encode(decode(private.new_secret(), 'hex'), 'base64');
  end if;
  insert into private.destinations as kept (id, workspace_id, kind, name, hint, screen_id, url, secret)
  values (saved.id, workspace, saved.kind, saved.name, saved.hint, saved.screen_id, saved.url, new_secret)
  on conflict (id) do update set
    name = excluded.name, hint = excluded.hint, screen_id = excluded.screen_id, url = excluded.url,
    secret = coalesce(excluded.secret, kept.secret);
  if (saved.url, saved.hint) is distinct from (before.url, before.hint) then
    perform private.forgive(saved.id);
  end if;
  return private.announce(
    workspace, private.entities('destinations', saved.id), mutation,
    jsonb_strip_nulls(jsonb_build_object('id', saved.id, 'secret', new_secret))
  );
end $$;

-- Safe to repeat.
create function public.delete_destination(workspace uuid, destination uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'editor');
  delete from private.destinations where id = destination and workspace_id = workspace and user_id is null;
  return jsonb_build_object('id', destination);
end $$;

-- Anyone may test their own, and an editor the workspace's. The destination's row tells how it went.
create function public.test_destination(destination uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.destinations;
begin
  select * into target from private.destinations where id = destination and coalesce(user_id = auth.uid(), true);
  perform private.require_role(
    target.workspace_id, case when target.user_id is null then 'editor' else 'viewer' end::private.role, 'destination'
  );
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if target.kind not in ('inbox', 'wall') then
    perform private.require_runner('Messages');
  end if;

  delete from private.outgoing_messages where destination_id = destination and is_test;
  perform private.post(target.workspace_id, array[destination], jsonb_build_object(
    'type', 'test', 'title', 'A test from Tallywall', 'path', '/settings/alerts', 'data', '{}'::jsonb,
    'lines', array[format('%s sent it from the workspace “%s”.', profiles.name, workspaces.name)]
  ))
  from private.profiles, private.workspaces where profiles.id = auth.uid() and workspaces.id = target.workspace_id;
  return private.announce(
    target.workspace_id, private.entities('destinations', destination), mutation, jsonb_build_object('id', destination)
  );
end $$;

-- The ids in `given`, each once. Those in `before` may have been deleted since, and are left out.
create function private.checked_destinations(workspace uuid, given jsonb, before uuid[])
returns uuid[] language plpgsql set search_path = '' as $$
begin
  if jsonb_typeof(given) <> 'array' then
    perform private.refuse(422, 'The destinations must be a list of ids.');
  end if;
  perform private.refuse(409, 'One of the destinations was deleted, or is not in this workspace.')
  from jsonb_array_elements_text(given) as named
  where not coalesce(lower(named) = any (before::text[]), false)
    and not exists (select from private.destinations where workspace_id = workspace and id::text = lower(named));
  return array(
    select id from private.destinations
    where workspace_id = workspace and id::text in (select lower(jsonb_array_elements_text(given))) order by id
  );
end $$;

create index inbox_messages_user_id_idx on private.inbox_messages (user_id, workspace_id, id);

create policy "Members read their own inbox" on private.inbox_messages
for select to authenticated using (user_id = (select auth.uid()) and private.role_in(workspace_id) is not null);

create view public.inbox_messages with (security_invoker) as
select id, workspace_id, content, created_at, is_read from private.inbox_messages;

create function private.put_in_inbox(inbox private.destinations, message jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  insert into private.inbox_messages (workspace_id, user_id, content)
  values (inbox.workspace_id, inbox.user_id, message - 'data');
  delete from private.inbox_messages where id in (
    select id from private.inbox_messages
    where user_id = inbox.user_id and workspace_id = inbox.workspace_id order by id desc offset 100
  );
end $$;

-- An inbox and a wall get a message at once, and the others by way of a runner. Returns the
-- destinations whose rows changed, for the caller to announce.
create function private.post(workspace uuid, destinations uuid[], message jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  is_test constant boolean := message ->> 'type' = 'test';
  destination private.destinations;
  changed uuid[] := '{}';
begin
  for destination in
    select * from private.destinations
    where workspace_id = workspace and id = any (post.destinations) and (is_test or not is_disabled) order by id
  loop
    if destination.kind = 'inbox' then
      perform private.put_in_inbox(destination, message);
    elsif destination.kind = 'wall' then
      perform private.show_on_wall(destination, message);
    else
      insert into private.outgoing_messages (workspace_id, destination_id, content, is_test)
      values (workspace, destination.id, message, is_test);
      if is_test then
        update private.destinations set is_testing = true where id = destination.id;
        perform private.wake_runners();
      end if;
      continue;
    end if;
    update private.destinations set sent_at = clock_timestamp() where id = destination.id;
    changed := changed || destination.id;
  end loop;
  return changed;
end $$;

-- For what has gone wrong in the background: tells whoever set it up, or else the owners.
create function private.report(workspace uuid, maker uuid, message jsonb)
returns uuid[] language sql volatile set search_path = '' as $$
  select private.post(workspace, array(
    select destinations.id from private.destinations join private.members using (user_id, workspace_id)
    where workspace_id = workspace and kind = 'inbox' and (user_id = maker or role = 'owner' and not exists (
      select from private.members where workspace_id = workspace and user_id = maker
    ))
  ), message);
$$;

-- Marks the caller's messages as read, up to the one with this id.
create function public.mark_inbox_read(workspace uuid, up_to bigint)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_role(workspace, 'viewer');
  update private.inbox_messages set is_read = true
  where user_id = auth.uid() and workspace_id = workspace and id <= up_to and not is_read;
  -- For their other tabs.
  perform private.announce(workspace, private.entities('destinations', id))
  from private.destinations where found and user_id = auth.uid() and workspace_id = workspace and kind = 'inbox';
  return jsonb_build_object('id', up_to);
end $$;

create index outgoing_messages_destination_id_idx on private.outgoing_messages (destination_id, number);

create function private.show_on_wall(wall private.destinations, message jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  is_celebration constant boolean := message @> '{"isCelebration": true}';
  screen uuid;
begin
  for screen in
    select id from private.screens where workspace_id = wall.workspace_id and id = coalesce(wall.screen_id, id) order by id
  loop
    update private.screens set notice = jsonb_build_object(
      'title', left(message ->> 'title', 120), 'text', left(message #>> '{lines, 0}', 200), 'isCelebration', is_celebration,
      'until', now() + case when message ->> 'type' = 'alert.fired' and not is_celebration then interval '2 minutes' else '15 seconds' end
    ) where id = screen;
    perform private.publish_screen(screen);
  end loop;
end $$;

-- Forgets a destination's failures, and has what is waiting for it tried at once.
create function private.forgive(destination uuid) returns void language plpgsql set search_path = '' as $$
begin
  update private.destinations set failing_since = null, problem = null, is_reported = false, is_disabled = false
  where id = destination;
  update private.outgoing_messages set due_at = now() where destination_id = destination and due_at > now();
  if found then
    perform private.wake_runners();
  end if;
end $$;

-- Each destination's next message.
create function private.next_messages() returns setof private.outgoing_messages
language sql stable set search_path = '' as $$
  select distinct on (destination_id) * from private.outgoing_messages order by destination_id, is_test desc, number
$$;

create function private.message_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, 'true'::jsonb from private.next_messages()
  where due_at < now() + interval '1 minute' group by workspace_id
$$;

create function public.read_next_messages(lease uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
begin
  return (
    select coalesce(jsonb_agg(jsonb_build_object(
      'id', waiting.id, 'content', content, 'createdAt', waiting.created_at, 'attempts', attempts,
      'waitMs', greatest(0, ceil(extract(epoch from due_at - clock_timestamp()) * 1000)),
      'destination', jsonb_strip_nulls(jsonb_build_object(
        'id', destinations.id, 'kind', kind, 'secret', secret,
        'address', coalesce(url, profiles.email, hint)
      ))
    )), '[]')
    from private.next_messages() as waiting
    join private.destinations on destinations.id = destination_id
    left join private.profiles on profiles.id = user_id
    where waiting.workspace_id = workspace
  );
end $$;

create function private.note_failure(destination private.destinations, message private.outgoing_messages, failure jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  is_retried constant boolean :=
    failure ? 'retryMs' and not message.is_test and message.created_at > now() - interval '1 day';
  is_news constant boolean :=
    not destination.is_reported and not message.is_test and (not is_retried or message.attempts >= 2);
begin
  if is_retried then
    update private.outgoing_messages
    set attempts = attempts + 1, due_at = clock_timestamp() + (failure ->> 'retryMs')::float8 * interval '1 millisecond'
    where id = message.id;
  else
    delete from private.outgoing_messages
    where id = message.id or failure @> '{"isGone": true}' and destination_id = destination.id;
  end if;
  update private.destinations set
    failing_since = coalesce(failing_since, now()), problem = left(failure ->> 'problem', 500),
    is_reported = is_reported or is_news, is_disabled = is_disabled or failure @> '{"isGone": true}'
  where id = destination.id;

  if not is_news then
    return '{}';
  end if;
  return private.report(destination.workspace_id, coalesce(destination.user_id, destination.created_by), jsonb_build_object(
    'type', 'destination.failing', 'path', '/settings/alerts', 'lines', array[failure ->> 'problem'],
    'title', case
      when destination.user_id is null then format('Messages to “%s” are failing', destination.name)
      else 'Email to you is failing'
    end
  ));
end $$;

-- Says how a try went. A `failure` is {problem, retryMs, isGone}, and is final without `retryMs`.
-- `attempts` is as it was read, which makes this safe to repeat.
create function public.settle_message(lease uuid, message uuid, attempts integer, failure jsonb default null)
returns void language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  tried private.outgoing_messages;
  destination private.destinations;
  told uuid[] := '{}';
begin
  select * into tried from private.outgoing_messages as waiting
  where id = message and workspace_id = workspace and waiting.attempts = settle_message.attempts;
  update private.destinations set is_testing = is_testing and not tried.is_test where id = tried.destination_id
  returning * into destination;
  if not found then
    return;
  elsif failure is null then
    delete from private.outgoing_messages where id = message;
    update private.destinations set sent_at = now() where id = destination.id;
    perform private.forgive(destination.id);
  else
    told := private.note_failure(destination, tried, failure);
  end if;
  perform private.announce(workspace, private.entities('destinations', variadic told || destination.id));
end $$;

-- Those that wait behind one that keeps failing are never tried, and so never given up on.
create function private.prune_messages() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.outgoing_messages where id in (
    select id from private.outgoing_messages
    where created_at < now() - interval '1 day' and id not in (select id from private.next_messages()) limit 1000
  );
  return found;
end $$;

-- Checks only what `patch` names, so that a part which has broken meanwhile holds up no other change.
create or replace function private.patched_metric(dataset private.datasets, before jsonb, patch jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  metric jsonb := (
    select jsonb_object_agg(key, value) from jsonb_each(before || (patch - 'id' - 'history'))
    where value <> 'null'
      and key in ('id', 'name', 'measure', 'filter', 'dateColumn', 'range', 'format', 'direction', 'target', 'history')
  );
begin
  metric := metric || jsonb_build_object('name', private.checked_name(metric ->> 'name', 'metric'));
  if length(metric::text) > 20000 then
    perform private.refuse(413, 'A metric''s definition can have at most 20,000 characters.');
  end if;
  perform private.refuse(422, format('A metric''s %s must be an object.', key))
  from jsonb_each(metric) where key in ('filter', 'range', 'format', 'target') and jsonb_typeof(value) <> 'object';
  if metric ->> 'direction' not in ('higher', 'lower') then
    perform private.refuse(422, 'A metric''s direction is "higher" or "lower".');
  end if;
  perform private.check_filter_depth(metric, before);

  if patch ? 'measure' or not before ? 'measure' then
    perform private.check_measure(dataset, metric -> 'measure');
  end if;
  if patch ? 'filter' then
    perform private.require_column(dataset, id #>> '{}', null, 'to filter by')
    from jsonb_path_query(metric, '$.filter.**.column') as id;
  end if;
  if patch ->> 'dateColumn' is not null then
    perform private.require_column(dataset, metric ->> 'dateColumn', '{date, datetime}', 'of dates');
  end if;
  if patch ->> 'target' is not null then
    metric := jsonb_set(metric, '{target}', private.checked_target(dataset, jsonb_strip_nulls(patch -> 'target')));
  end if;
  return metric;
end $$;

create or replace function public.delete_metric(dataset uuid, metric uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  delete from private.trackers where dataset_id = dataset and metric_id = metric;
  return private.answer(mutation, private.set_metrics(
    target, jsonb_path_query_array(target.metrics, '$[*] ? (@.id != $id)', jsonb_build_object('id', metric)), mutation
  ));
end $$;

-- For what someone would otherwise wait for in vain.
create function private.require_runner(feature text) returns void language plpgsql stable set search_path = '' as $$
begin
  if not private.has_runner() then
    perform private.refuse(409, format('%s need a runner, and this installation has none. Start `tallywall runner`.', feature));
  elsif private.runners_away_since() is not null then
    perform private.refuse(409, format('%s need the runner, which is not running.', feature));
  end if;
end $$;

create function private.pull_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(id order by next_pull_at) from private.linked_sources
  where next_pull_at <= now() group by workspace_id
$$;

create function private.preview_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(id) from private.source_previews where outcome is null group by workspace_id
$$;

-- What there is to do, by workspace. Each kind of job is a key of `work`.
create or replace function private.pending_work() returns table (workspace_id uuid, work jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_object_agg(kind, jobs)
  from (
    select workspace_id, 'audiences' as kind, jobs from private.audience_jobs()
    union all select workspace_id, 'alerts', jobs from private.alert_jobs()
    union all select workspace_id, 'messages', jobs from private.message_jobs()
    union all select workspace_id, 'pulls', jobs from private.pull_jobs()
    union all select workspace_id, 'previews', jobs from private.preview_jobs()
    union all select workspace_id, 'recordings', jobs from private.recording_jobs()
    union all select workspace_id, 'digests', jobs from private.digest_jobs()
  ) as by_kind
  group by workspace_id
$$;

-- The rows of a view that have the values in `slice`.
create or replace function public.read_leased_view(lease uuid, view text, slice jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  found_rows jsonb;
begin
  if view <> all ('{alerts, boards, datasets, sources, widgets}') then
    perform private.refuse(400, format('A runner has no use for "%s".', view));
  end if;
  execute format(
    'select coalesce(jsonb_agg(entity order by id), ''[]'') from public.%I as entity
     where workspace_id = (select workspace_id from private.leases where id = $1) %s',
    view, (select string_agg(format('and %I = %L', key, value), ' ') from jsonb_each_text(slice))
  ) into found_rows using lease;
  return found_rows;
end $$;

-- Deleted boards are left out, and return to their places if they are restored.
create or replace view public.screens with (security_invoker) as
select
  id, workspace_id, paired_at, name,
  (
    select coalesce(jsonb_agg(entry order by place), '[]')
    from jsonb_array_elements(playlist) with ordinality as entries (entry, place)
    where private.is_live_board((entry ->> 'board')::uuid)
  ) as playlist,
  view, theme, time_zone, week_start,
  case when private.is_live_board(featured_board_id) then featured_board_id end as featured_board_id,
  featured_until, announcement, announcement_until, identify_until, reloads,
  seen_at, shown_board_id, is_paused, width, height,
  private.has_runner() as is_sent_results, calendar, notice
from private.screens;

-- An address without its login and its query, either of which may be a secret.
create function private.shown_address(url text) returns text language sql immutable set search_path = ''
return regexp_replace(
  regexp_replace(url, case when url ~* '^http' then '://[^/?#]*@' else '://.*@' end, '://'), '([?#]).*', '\1…'
);

create function private.shown_link(link jsonb) returns jsonb language sql immutable set search_path = ''
return (link - '{url, headers, service_account}'::text[]) || jsonb_strip_nulls(jsonb_build_object(
  'address', private.shown_address(link ->> 'url'),
  'header_names', array(select jsonb_object_keys(link -> 'headers')),
  'account', link #>> '{service_account, client_email}'
));

-- Its messages never quote what they were given.
create function private.check_link(link jsonb) returns void language plpgsql set search_path = '' as $$
declare
  kind constant text := coalesce(link ->> 'kind', '');
begin
  if kind not in ('url', 'sheet', 'api', 'postgres') then
    perform private.refuse(422, 'A source''s kind is url, sheet, api or postgres.');
  elsif length(link::text) > 30000 then
    perform private.refuse(413, 'A source''s definition can have at most 30,000 characters.');
  elsif kind <> 'postgres' and private.host_of(link ->> 'url') is null then
    perform private.refuse(422, 'The address must start with https:// or http://, and have no spaces.');
  elsif kind = 'sheet' and link ->> 'url' !~ '/spreadsheets/(u/\d+/)?d/' then
    perform private.refuse(422, 'That is not the link of a Google Sheet. Copy it from the browser''s address bar.');
  elsif kind = 'postgres' and coalesce(link ->> 'url', '') !~* '^postgres(ql)?://\S+$' then
    perform private.refuse(422, 'The address must look like postgres://user:password@host/database.');
  elsif kind = 'postgres' and coalesce(btrim(link ->> 'query'), '') = '' then
    perform private.refuse(422, 'A PostgreSQL source needs a query.');
  elsif jsonb_typeof(link -> 'headers') <> 'object' then
    perform private.refuse(422, 'The headers must be an object of names and values.');
  elsif exists (
    select from jsonb_each(link -> 'headers')
    where key !~ '^[\w!#$%&''*+.^`|~-]+$' or jsonb_typeof(value) <> 'string' or value #>> '{}' !~ '^[ -~]*$'
  ) then
    perform private.refuse(422, 'A header needs a name with no spaces, and a value on one line with no accents.');
  elsif link ? 'service_account' and not link -> 'service_account' ?& '{client_email, private_key}' then
    perform private.refuse(422, 'That is not a service account''s key. It is a JSON file with "client_email" and "private_key".');
  elsif link ? 'paging' and coalesce(link #>> '{paging, by}', '') not in ('page', 'offset', 'cursor', 'link') then
    perform private.refuse(422, 'An API is paged by page, offset, cursor or link.');
  elsif link #>> '{paging, by}' = 'cursor' and coalesce(link #>> '{paging, cursor}', '') = '' then
    perform private.refuse(422, 'Say where in each answer the next cursor is, such as "meta.next".');
  end if;
end $$;

-- Another address drops the secrets, so that nobody can have them sent elsewhere.
create function private.patched_link(before jsonb, patch jsonb) returns jsonb language plpgsql set search_path = '' as $$
declare
  link jsonb;
begin
  if jsonb_typeof(patch) is distinct from 'object' then
    perform private.refuse(400, 'The source must be an object with a kind and a url.');
  end if;
  if patch ? 'url' then
    patch := patch || jsonb_build_object('url', btrim(patch ->> 'url'));
  end if;
  if (before || patch) -> 'url' <> before -> 'url' or (before || patch) -> 'kind' <> before -> 'kind' then
    before := before - '{headers, service_account}'::text[];
  end if;
  select coalesce(jsonb_object_agg(key, value), '{}') into link from jsonb_each(before || patch)
  where value <> 'null' and key in ('kind', 'url', 'headers', 'service_account', 'list', 'paging', 'query');
  perform private.check_link(link);
  return link;
end $$;

-- `source` is as for save_source. With an id, it has that source's secrets unless it changes the address.
create function public.preview_source(workspace uuid, source jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  stored constant jsonb := (
    select link from private.linked_sources where workspace_id = workspace and id::text = lower(source ->> 'id')
  );
  preview uuid;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation, kept_for => '1 hour') then
    return private.first_answer(mutation);
  end if;
  if stored is null and source ->> 'id' is not null then
    perform private.refuse(409, 'That source has been unlinked.');
  end if;
  insert into private.source_previews (workspace_id, link)
  values (workspace, private.patched_link(coalesce(stored, '{}'), source)) returning id into preview;
  perform private.require_runner('Linked sources');
  delete from private.source_previews where id in (
    select id from private.source_previews where user_id = auth.uid() order by created_at desc offset 3
  );
  perform private.wake_runners();
  return private.answer(mutation, jsonb_build_object('id', preview));
end $$;

-- Answers the outcome, which is {} until there is one, with that chunk of the file as `base64`.
create function public.read_source_preview(preview uuid, chunk integer default 0)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  own private.source_previews;
begin
  select * into own from private.source_previews where id = preview and user_id = auth.uid();
  perform private.require_role(own.workspace_id, 'editor', 'preview');
  if own.outcome is null then
    perform private.require_runner('Linked sources');
    return '{}';
  end if;
  return own.outcome || jsonb_build_object('base64', (
    select base64 from private.source_preview_chunks where preview_id = preview and number = chunk
  ));
end $$;

-- Answers the link, or null if there is nothing left to do.
create function public.begin_source_preview(lease uuid, preview uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  begun private.source_previews;
begin
  update private.source_previews set
    starts = starts + 1,
    outcome = case when starts >= 2 then '{"problem": "Fetching it was cut short. It may be too large for the runner’s memory."}'::jsonb end
  where id = preview and workspace_id = private.hold_lease(lease) and outcome is null
  returning * into begun;
  return case when begun.outcome is null then begun.link end;
end $$;

-- Takes a chunk, or else the outcome.
create function public.write_source_preview(
  lease uuid, preview uuid, chunk integer default null, base64 text default null, outcome jsonb default null
) returns void language plpgsql security definer set search_path = '' as $$
begin
  update private.source_previews as kept
  set outcome = write_source_preview.outcome, link = case when write_source_preview.outcome is null then link end
  where id = preview and workspace_id = private.hold_lease(lease) and kept.outcome is null;
  if found and chunk is not null then
    insert into private.source_preview_chunks (preview_id, number, base64) values (preview, chunk, write_source_preview.base64)
    on conflict (preview_id, number) do update set base64 = excluded.base64;
  end if;
end $$;

create function private.prune_source_previews() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.source_previews
  where id = (select id from private.source_previews where created_at < now() - interval '15 minutes' limit 1);
  return found;
end $$;

-- Locks the dataset, as saving and unlinking do, so nothing is written for a source that has changed.
create function private.hold_source(lease uuid, source uuid, version integer)
returns private.linked_sources language plpgsql set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  held private.linked_sources;
begin
  perform private.lock_dataset(dataset_id) from private.linked_sources where id = source and workspace_id = workspace;
  select * into held from private.linked_sources as kept
  where id = source and workspace_id = workspace and kept.version = coalesce(hold_source.version, kept.version);
  if not found then
    perform private.refuse(410, 'This source has been changed or unlinked.');
  end if;
  return held;
end $$;

create function private.as_feed_key(source private.linked_sources, dataset private.datasets)
returns private.feed_keys language plpgsql immutable set search_path = '' as $$
declare
  feed_key private.feed_keys;
begin
  feed_key.id := source.id;
  feed_key.dataset_id := dataset.id;
  feed_key.label := 'Linked source';
  feed_key.part := source.part;
  feed_key.part_column := dataset.part_column;
  return feed_key;
end $$;

-- Ends a pull. One that could not be fetched is tried again within five minutes. Someone is told at
-- once of content that needs a look, and of anything else when it has failed three times.
create function private.end_pull(source private.linked_sources, problem text, needs_review boolean)
returns void language plpgsql set search_path = '' as $$
declare
  pause constant interval := interval '1 second'
    * case when problem is null or needs_review then source.every_seconds else least(source.every_seconds, 300) end;
  told uuid[] := '{}';
begin
  update private.linked_sources set
    -- Someone may have asked for another since this one began.
    next_pull_at = case when next_pull_at > started_at then next_pull_at else greatest(started_at + pause, now()) end,
    started_at = null, starts = 0, pulled_at = now(),
    failing_since = case when end_pull.problem is not null then coalesce(failing_since, now()) end,
    failures = case when end_pull.problem is null then 0 else failures + 1 end,
    problem = left(end_pull.problem, 700), needs_review = end_pull.needs_review
  where id = source.id;

  if problem is not null and (case when needs_review then not source.needs_review else source.failures = 2 end) then
    select private.report(source.workspace_id, source.created_by, jsonb_build_object(
      'type', 'source.failing', 'path', format('/datasets/%s?source', id),
      'title', format('The source of “%s” needs a look', name), 'lines', array[problem, 'The rows are as they were.']
    )) into told from private.datasets where id = source.dataset_id;
  end if;
  perform private.announce(
    source.workspace_id, private.entities('sources', source.id) || private.entities('destinations', variadic told)
  );
end $$;

-- Answers all that a pull needs, or null if none is due.
create function public.begin_pull(lease uuid, source uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, null);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  if held.next_pull_at > clock_timestamp() then
    return null;
  elsif held.starts >= 3 then
    perform private.end_pull(held, 'Three pulls in a row were cut short. It may be too large for the runner''s memory.', false);
    return null;
  end if;
  -- Whatever an earlier runner left would hold this one up.
  perform private.cancel_import(dataset, id) from private.imports where id = dataset.import_id and feed_key_id = held.id;
  update private.linked_sources set started_at = clock_timestamp(), starts = starts + 1 where id = source;
  perform private.announce(held.workspace_id, private.entities('sources', source));
  return jsonb_build_object(
    'version', held.version, 'link', held.link, 'address', held.shown_link -> 'address', 'mode', held.mode,
    'read', held.read, 'taken', held.taken, 'rowCount', dataset.row_count,
    'span', private.column_name(dataset.columns, held.span_column),
    'lacksSpan', held.span_column is not null and not private.is_dated_by(dataset.columns, held.span_column),
    'target', private.feed_target(dataset, held.part)
  );
end $$;

create function public.begin_pull_import(
  lease uuid, source uuid, version integer, import uuid, new_columns jsonb default '[]', span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  return private.begin_feed_import(
    private.as_feed_key(held, dataset), import, held.mode, held.shown_link ->> 'address', new_columns, null, null, null, span
  );
end $$;

create function private.pull_import_dataset(lease uuid, source uuid, version integer, import uuid)
returns private.datasets language plpgsql set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
begin
  return private.feed_import_dataset(private.as_feed_key(held, private.lock_dataset(held.dataset_id)), import);
end $$;

create function public.write_pull_batch(lease uuid, source uuid, version integer, import uuid, batch integer, rows text)
returns jsonb language sql security definer set search_path = '' set statement_timeout = '30s'
return private.stage_batch(private.pull_import_dataset(lease, source, version, import), import, batch, rows);

-- For a source that has changed or gone too, so that the next import need not wait.
create function public.cancel_pull_import(lease uuid, source uuid, import uuid)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.cancel_import(private.lock_dataset(dataset_id), id) from private.imports
  where id = import and feed_key_id = cancel_pull_import.source and workspace_id = private.hold_lease(lease);
end $$;

-- The rows and the note of what was taken commit together, so nothing is appended twice.
create function public.finish_pull_import(lease uuid, source uuid, version integer, import uuid, batches integer, taken jsonb)
returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  dataset constant private.datasets := private.pull_import_dataset(lease, source, version, import);
  outcome constant jsonb := private.finish_import(dataset, import, batches);
begin
  if outcome ->> 'status' = 'committed' and dataset.import_id = import then
    update private.linked_sources set taken = finish_pull_import.taken where id = source;
    perform private.end_pull(private.hold_source(lease, source, version), null, false);
  end if;
  return outcome;
end $$;

-- Ends a pull that imported nothing. With no problem the content was unchanged, and the source is alive.
create function public.end_pull(
  lease uuid, source uuid, version integer, problem text default null, needs_review boolean default false
) returns void language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  if held.started_at is null then
    return;
  elsif problem is null then
    perform private.deliver_to_parts(private.as_feed_key(held, dataset), dataset, '[]', null, null);
    perform private.publish_records(dataset, '{"put": [], "remove": [], "added": []}', by_hand => false);
    perform private.list_dataset(dataset.id);
  end if;
  perform private.end_pull(held, problem, needs_review);
end $$;

create unique index linked_sources_dataset_id_part_idx
on private.linked_sources (workspace_id, dataset_id, lower(coalesce(part, '')));

create policy "Members see their workspace's sources" on private.linked_sources
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.sources with (security_invoker) as
select
  id, workspace_id, dataset_id, part, shown_link as link, mode, span_column, read, every_seconds,
  next_pull_at, started_at, pulled_at, failing_since, problem, needs_review
from private.linked_sources;

create trigger unlist after delete on private.linked_sources
for each row execute function private.unlist('sources');

-- A linked dataset is late when its source is, unless someone has said otherwise. A pull takes a
-- moment, so nothing is expected more often than every ten minutes.
create function private.expect_pulls(dataset private.datasets, seconds_before integer, seconds integer)
returns void language plpgsql set search_path = '' as $$
begin
  update private.datasets set cadence_seconds = (
    select greatest(max(every_seconds), 600) from private.linked_sources where dataset_id = dataset.id having count(*) > 0
  ) where id = dataset.id and seconds is distinct from seconds_before and case
    when seconds_before is null then cadence_seconds is null else cadence_seconds = greatest(seconds_before, 600)
  end;
  if found then
    perform private.publish_dataset(dataset.id);
  end if;
end $$;

create function private.longest_pull_interval(dataset uuid) returns integer language sql stable set search_path = ''
return (select max(every_seconds) from private.linked_sources where dataset_id = dataset);

create function private.patched_source(dataset private.datasets, source private.linked_sources, patch jsonb)
returns private.linked_sources language plpgsql set search_path = '' as $$
begin
  source.link := private.patched_link(coalesce(source.link, '{}'), patch);
  source.mode := coalesce(patch ->> 'mode', source.mode, case when dataset.key_columns = '{}' then 'replace' else 'mirror' end);
  source.read := coalesce(nullif(patch -> 'read', 'null'), source.read, '{}');
  source.span_column := case when patch ? 'span' then patch ->> 'span' else source.span_column end;
  if jsonb_typeof(patch -> 'every_seconds') <> 'number' or (patch -> 'every_seconds')::numeric not between 1 and 2678400 then
    perform private.refuse(422, '"every_seconds" must be a number, from a second to 31 days.');
  elsif source.mode not in ('append', 'merge', 'mirror', 'replace') then
    perform private.refuse(422, 'The mode must be append, merge, mirror or replace.');
  elsif source.mode in ('merge', 'mirror') and dataset.key_columns = '{}' then
    perform private.refuse(422, format('"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name));
  elsif jsonb_typeof(source.read) <> 'object' or length(source.read::text) > 200000 then
    perform private.refuse(422, 'The reading options must be an object of at most 200 kB.');
  elsif patch ->> 'span' is not null then
    perform private.require_column(dataset, source.span_column, '{date, datetime}', 'to span');
  end if;
  source.every_seconds := coalesce((patch -> 'every_seconds')::integer, source.every_seconds, 3600);
  return source;
end $$;

-- With an id, changes the fields that are given. Without, it takes the place of any that the
-- dataset or part has. It is pulled at once. `taken` says that a person has imported that content.
create function public.save_source(dataset uuid, source jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  seconds_before constant integer := private.longest_pull_interval(dataset);
  saved private.linked_sources;
  replaced uuid;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if source ->> 'id' is not null then
    select * into saved from private.linked_sources where dataset_id = dataset and id::text = lower(source ->> 'id');
    if not found then
      perform private.refuse(409, 'That source has been unlinked.');
    end if;
  end if;
  if source ->> 'part' is not null and target.part_column is null then
    perform private.refuse(409, format('"%s" is not made of parts.', target.name));
  elsif source ? 'part' then
    saved.part := private.spelt_part(target.columns, target.part_column, target.parts, source ->> 'part');
  end if;
  saved := private.patched_source(target, saved, source);

  select id into replaced from private.linked_sources
  where dataset_id = dataset and lower(coalesce(part, '')) = lower(coalesce(saved.part, ''));
  saved.id := coalesce(saved.id, replaced, gen_random_uuid());
  delete from private.linked_sources where id = replaced and id <> saved.id;
  insert into private.linked_sources as kept (
    id, workspace_id, dataset_id, part, link, shown_link, mode, span_column, read, every_seconds, taken
  ) values (
    saved.id, target.workspace_id, dataset, saved.part, saved.link, private.shown_link(saved.link), saved.mode,
    saved.span_column, saved.read, saved.every_seconds, nullif(source -> 'taken', 'null')
  ) on conflict (id) do update set
    part = excluded.part, link = excluded.link, shown_link = excluded.shown_link, mode = excluded.mode,
    span_column = excluded.span_column, read = excluded.read, every_seconds = excluded.every_seconds,
    -- The same content may give other rows when it is read in another way, but is never appended twice.
    taken = coalesce(excluded.taken, case
      when excluded.mode = 'append' or (excluded.mode, excluded.read) = (kept.mode, kept.read) then kept.taken
      else kept.taken - 'fingerprint'
    end),
    version = kept.version + 1, next_pull_at = now(), started_at = null, starts = 0,
    failing_since = null, failures = 0, problem = null, needs_review = false;

  perform private.expect_pulls(target, seconds_before, private.longest_pull_interval(dataset));
  perform private.wake_runners();
  return private.announce(target.workspace_id, private.entities('sources', saved.id), mutation, jsonb_build_object('id', saved.id));
end $$;

-- Has the dataset's sources, or one of them, pulled now.
create function public.run_source(dataset uuid, source uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  asked uuid[];
begin
  with due as (
    update private.linked_sources set next_pull_at = clock_timestamp()
    where dataset_id = dataset and id = coalesce(source, id) returning id
  )
  select array(table due) into asked;
  if asked = '{}' then
    perform private.refuse(409, format('"%s" has no linked source.', target.name));
  end if;
  perform private.wake_runners();
  return private.announce(
    target.workspace_id, private.entities('sources', variadic asked), result => jsonb_build_object('id', asked[1])
  );
end $$;

-- The rows stay. Safe to repeat.
create function public.delete_source(dataset uuid, source uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  seconds_before constant integer := private.longest_pull_interval(dataset);
begin
  delete from private.linked_sources where id = source and dataset_id = dataset;
  perform private.expect_pulls(target, seconds_before, private.longest_pull_interval(dataset));
  return jsonb_build_object('id', source);
end $$;

-- What was waiting or due when a backup was made has been sent since, or is no longer news.
create or replace function private.after_restore() returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set epoch = gen_random_uuid() where is_only_row;
  delete from private.leases where true;
  delete from private.alert_rests where true;
  delete from private.outgoing_messages where true;
  update private.destinations set is_testing = false where is_testing;
  update private.digests set due_at = private.next_digest_at(digests, now()), is_asked = false where true;
  update private.trackers set due_at = private.period_end(every, private.calendar_of(workspace_id), now()) where true;
  update private.datasets set restored_at = updated_at where true;
end $$;

create function private.window_allowance() returns integer language sql stable security definer set search_path = ''
return (select message_budget / 4 from private.settings);

-- Spends the stream's budget a quarter of a second at a time. The last message that fits says
-- so, and clients fetch whatever followed it.
create or replace function private.broadcast(stream private.streams, change jsonb, bytes integer)
returns void language plpgsql set search_path = '' as $$
declare
  allowance integer := private.window_allowance();
  message jsonb := jsonb_build_object('epoch', private.epoch(), 'seq', stream.seq);
begin
  if stream.window_messages > allowance then
    return;
  end if;
  if stream.window_messages = allowance then
    message := message || '{"more": true}';
  end if;
  -- Realtime drops a message of more than 256 KB.
  if change is not null and bytes <= 200000 then
    message := message || jsonb_build_object('change', change);
  end if;
  perform realtime.send(message, 'change', stream.topic, true);
end $$;

-- Where a stream stands, and a page of its changes after a given number. The page does not
-- start right after that number if the log no longer reaches back to it.
create or replace function public.read_changes(stream uuid, after bigint default null)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  head private.streams;
  byte_limit bigint;
begin
  select * into head from private.streams where id = stream;
  if not found then
    perform private.refuse(404, 'This was deleted, or you have no access to it.');
  end if;

  select bytes_logged + 2000000 into byte_limit
  from private.changes where stream_id = stream and seq = after + 1;

  return jsonb_build_object(
    'epoch', private.epoch(),
    'seq', head.seq,
    'topic', head.topic,
    'changes', (
      select coalesce(jsonb_agg(change order by seq), '[]')
      from private.changes
      where stream_id = stream and seq > after and seq <= after + 1000 and bytes_logged <= byte_limit
    )
  -- For a client that joined too late for the message that said so.
  ) || case
    when head.window_messages >= private.window_allowance() and head.window_ends_at > clock_timestamp()
    then '{"more": true}'::jsonb else '{}'
  end;
end $$;

-- What a member could go on using after their removal, since it needs no account of theirs. Those
-- that are not known to be theirs have no recorded maker, or are invitations that anyone may hold.
create or replace function private.ways_in(member private.members)
returns table (id uuid, kind text, name text, created_at timestamptz, is_theirs boolean)
language sql stable set search_path = '' as $$
  select keys.id, 'feed_key', format('%s, for %s', label, datasets.name), keys.created_at,
    keys.created_by is not null
  from private.feed_keys as keys join private.datasets on datasets.id = dataset_id
  where workspace_id = member.workspace_id and coalesce(keys.created_by, member.user_id) = member.user_id
  union all
  select id, 'screen', name, paired_at, paired_by is not null from private.screens
  where workspace_id = member.workspace_id and coalesce(paired_by, member.user_id) = member.user_id
  union all
  select links.id, 'file_link', name, links.created_at, true
  from private.file_links as links join private.files on files.id = file_id
  where workspace_id = member.workspace_id and created_by = member.user_id and expires_at > now()
  union all
  select id, 'share', name, created_at, true from public.shares
  where workspace_id = member.workspace_id and created_by = member.user_id and coalesce(expires_at > now(), true)
  union all
  select id, 'destination', name, created_at, true from private.destinations
  where workspace_id = member.workspace_id and created_by = member.user_id and user_id is null and kind <> 'wall'
  union all
  select sources.id, 'source', format('%s, for %s', shown_link ->> 'address', datasets.name), sources.created_at, true
  from private.linked_sources as sources join private.datasets on datasets.id = dataset_id
  where sources.workspace_id = member.workspace_id and created_by = member.user_id
  union all
  select id, 'invitation', format('For %ss', role), created_at, false from public.invitations
  where workspace_id = member.workspace_id and created_by is distinct from member.user_id
$$;

create or replace function private.close_ways_in(member private.members, ids uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  way record;
begin
  for way in select id, kind from private.ways_in(member) where id = any (ids) order by kind, id loop
    case way.kind
      when 'feed_key' then perform public.revoke_feed_key(way.id);
      when 'screen' then perform public.revoke_screen(way.id);
      when 'file_link' then perform public.revoke_file_link(way.id);
      when 'share' then perform public.revoke_share(way.id);
      when 'destination' then perform public.delete_destination(member.workspace_id, way.id);
      when 'source' then perform public.delete_source(dataset_id, id) from private.linked_sources where id = way.id;
      when 'invitation' then perform public.revoke_invitation(way.id);
    end case;
  end loop;
end $$;

grant execute on function private.window_allowance to authenticated;
grant execute on function public.begin_pull to service_role;
grant execute on function public.begin_pull_import to service_role;
grant execute on function public.begin_source_preview to service_role;
grant execute on function public.cancel_pull_import to service_role;
grant execute on function public.delete_alert to authenticated;
grant execute on function public.delete_destination to authenticated;
grant execute on function public.delete_digest to authenticated;
grant execute on function public.delete_source to authenticated;
grant execute on function public.end_pull to service_role;
grant execute on function public.finish_pull_import to service_role;
grant execute on function public.mark_inbox_read to authenticated;
grant execute on function public.preview_source to authenticated;
grant execute on function public.read_next_messages to service_role;
grant execute on function public.read_source_preview to authenticated;
grant execute on function public.read_watched_alerts to service_role;
grant execute on function public.record_alerts to service_role;
grant execute on function public.record_digest to service_role;
grant execute on function public.record_history to service_role;
grant execute on function public.rest_alerts to service_role;
grant execute on function public.run_source to authenticated;
grant execute on function public.save_alert to authenticated;
grant execute on function public.save_destination to authenticated;
grant execute on function public.save_digest to authenticated;
grant execute on function public.save_source to authenticated;
grant execute on function public.send_digest to authenticated;
grant execute on function public.settle_message to service_role;
grant execute on function public.stop_tracking to authenticated;
grant execute on function public.subscribe_to_digest to authenticated;
grant execute on function public.test_destination to authenticated;
grant execute on function public.track_metric to authenticated;
grant execute on function public.write_pull_batch to service_role;
grant execute on function public.write_source_preview to service_role;
grant select (dataset_id) on private.linked_sources to authenticated;
grant select (every_seconds) on private.linked_sources to authenticated;
grant select (failing_since) on private.destinations to authenticated;
grant select (failing_since) on private.linked_sources to authenticated;
grant select (hint) on private.destinations to authenticated;
grant select (id) on private.destinations to authenticated;
grant select (id) on private.linked_sources to authenticated;
grant select (is_disabled) on private.destinations to authenticated;
grant select (is_testing) on private.destinations to authenticated;
grant select (kind) on private.destinations to authenticated;
grant select (mode) on private.linked_sources to authenticated;
grant select (name) on private.destinations to authenticated;
grant select (needs_review) on private.linked_sources to authenticated;
grant select (next_pull_at) on private.linked_sources to authenticated;
grant select (part) on private.linked_sources to authenticated;
grant select (problem) on private.destinations to authenticated;
grant select (problem) on private.linked_sources to authenticated;
grant select (pulled_at) on private.linked_sources to authenticated;
grant select (read) on private.linked_sources to authenticated;
grant select (screen_id) on private.destinations to authenticated;
grant select (sent_at) on private.destinations to authenticated;
grant select (shown_link) on private.linked_sources to authenticated;
grant select (span_column) on private.linked_sources to authenticated;
grant select (started_at) on private.linked_sources to authenticated;
grant select (user_id) on private.destinations to authenticated;
grant select (workspace_id) on private.destinations to authenticated;
grant select (workspace_id) on private.linked_sources to authenticated;
grant select on private.alert_events to authenticated;
grant select on private.alerts to authenticated;
grant select on private.digests to authenticated;
grant select on private.inbox_messages to authenticated;
grant select on private.trackers to authenticated;
grant select on public.alert_events to authenticated;
grant select on public.alerts to authenticated;
grant select on public.destinations to authenticated;
grant select on public.digests to authenticated;
grant select on public.inbox_messages to authenticated;
grant select on public.sources to authenticated;
grant select on public.trackers to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
insert into private.destinations (workspace_id, user_id, kind)
select workspace_id, user_id, kind from private.members, unnest('{inbox, email}'::text[]) as kind;
-- End of the part by hand.
