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
create index trackers_workspace_id_dataset_id_idx on private.trackers (workspace_id, dataset_id);

alter table private.trackers enable row level security;
create policy "Members see their workspace's trackers" on private.trackers
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.trackers with (security_invoker) as
select id, workspace_id, dataset_id, metric_id, group_column, every, history_id, due_at, recorded_at, problem
from private.trackers;

grant select on private.trackers, public.trackers to authenticated;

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

grant execute on function public.track_metric, public.stop_tracking to authenticated;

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
    history, private.write_feed_rows(history, 'merge', recording -> 'rows', 'Tracking over time') - 'notice', by_hand => false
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
grant execute on function public.record_history to service_role;
