-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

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

-- Returns the destinations whose rows changed.
create or replace function private.keep_check(alert private.alerts, outcome jsonb)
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

-- Checks only what `patch` names, so that a part which has broken meanwhile holds up no other change.
create or replace function private.patched_metric(dataset private.datasets, before jsonb, patch jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  metric jsonb := (
    select jsonb_object_agg(key, value) from jsonb_each(before || (patch - 'id' - 'history' - 'redefinedAt'))
    where value <> 'null'
      and key = any ('{id, name, measure, filter, dateColumn, range, format, direction, target, history, redefinedAt}')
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
  -- What was recorded until now is of something else.
  if before ? 'history' and exists (
    select from unnest('{measure, filter, dateColumn, range}'::text[]) as key where metric -> key is distinct from before -> key
  ) then
    metric := metric || jsonb_build_object('redefinedAt', now());
  end if;
  return metric;
end $$;

-- The rows and the note of what was taken commit together, so nothing is appended twice.
create or replace function public.finish_pull_import(lease uuid, source uuid, version integer, import uuid, batches integer, taken jsonb)
returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  dataset constant private.datasets := private.pull_import_dataset(lease, source, version, import);
  outcome constant jsonb := private.finish_import(dataset, import, batches);
begin
  if outcome ->> 'status' = 'committed' and dataset.import_id = import then
    update private.linked_sources set taken = finish_pull_import.taken || private.footprint(dataset.id) where id = source;
    perform private.end_pull(private.hold_source(lease, source, version), null, false);
  end if;
  return outcome;
end $$;

-- Kept with what a source has taken, to tell whether anyone has changed the rows since.
create function private.footprint(dataset uuid) returns jsonb language sql stable set search_path = ''
return (select jsonb_build_object('footprint', array[generation, row_count]) from private.datasets where id = dataset);

-- With an id, changes the fields that are given. Without, it takes the place of any that the
-- dataset or part has. It is pulled at once. `taken` says that a person has imported that content.
create or replace function public.save_source(dataset uuid, source jsonb, mutation uuid default null)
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
    saved.span_column, saved.read, saved.every_seconds, nullif(source -> 'taken', 'null') || private.footprint(dataset)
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

-- Has the dataset's sources, or one of them, pulled now. If the rows have been changed since the last
-- pull, even the same content is taken again. A pull on schedule leaves them, so that an undo lasts.
create or replace function public.run_source(dataset uuid, source uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  asked uuid[];
begin
  with due as (
    update private.linked_sources set next_pull_at = clock_timestamp(), taken = case
      when mode = 'append' or taken -> 'footprint' = private.footprint(dataset) -> 'footprint' and not exists (
        select from private.records_in(dataset, target.generation) where hand_edits is not null
      ) then taken else taken - 'fingerprint'
    end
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

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
