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
create index alerts_workspace_id_dataset_id_idx on private.alerts (workspace_id, dataset_id);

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
create index alert_events_alert_id_idx on private.alert_events (alert_id, id);

alter table private.alerts enable row level security;
create policy "Members see their workspace's alerts" on private.alerts
for select to authenticated using (private.role_in(workspace_id) is not null);

alter table private.alert_events enable row level security;
create policy "Members see their alerts' history" on private.alert_events
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.alerts with (security_invoker) as
select
  id, workspace_id, dataset_id, name, rule, destinations, board_id, widget_id, snoozed_until, created_at, version,
  status, status_since, summary
from private.alerts;

create view public.alert_events with (security_invoker) as
select id, workspace_id, alert_id, type, lines, silence, happened_at from private.alert_events;

grant select on private.alerts, private.alert_events, public.alerts, public.alert_events to authenticated;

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

grant execute on function public.save_alert, public.delete_alert to authenticated;

-- An alert that took its goal from a widget goes on having the widget's.
create function private.follow_goal()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  changed uuid[];
begin
  with followed as (
    update private.alerts
    set rule = jsonb_set(rule, '{goal}', new.config -> 'goal'), version = version + 1, revision = revision + 1
    where workspace_id = new.workspace_id and dataset_id = new.dataset_id and widget_id = new.id
      and rule -> 'goal' = coalesce(nullif(old.config -> 'goal', 'null'), rule -> 'goal')
    returning id
  )
  select array(table followed) into changed;
  if changed <> '{}' then
    perform private.announce(new.workspace_id, private.entities('alerts', variadic changed));
  end if;
  return null;
end $$;

create trigger follow_goal after update on private.widgets
for each row when (jsonb_typeof(new.config -> 'goal') = 'number' and old.config -> 'goal' is distinct from new.config -> 'goal')
execute function private.follow_goal();
