-- A dataset's metrics are a JSON array of {id, name, measure, filter?, dateColumn?, range?, format?,
-- direction?, target?, history?, redefinedAt?}. They travel with its description, so they change in
-- step with its columns.

create function private.set_metrics(dataset private.datasets, changed jsonb, mutation uuid)
returns jsonb language plpgsql set search_path = '' as $$
begin
  update private.datasets set metrics = changed where id = dataset.id returning * into dataset;
  perform private.note_sources(dataset);
  return private.publish_dataset(dataset.id, '{}', mutation);
end $$;

-- Checks only what `patch` names, so that a part which has broken meanwhile holds up no other change.
create function private.patched_metric(dataset private.datasets, before jsonb, patch jsonb)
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

-- With an id, changes the fields that are given. Null takes one away.
create function public.save_metric(dataset uuid, metric jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  place integer;
  saved jsonb;
  metrics jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if jsonb_typeof(metric) is distinct from 'object' then
    perform private.refuse(400, 'The metric must be an object with a name and a measure.');
  end if;
  select number - 1 into place from jsonb_array_elements(target.metrics) with ordinality as listed (item, number)
  where item ->> 'id' = metric ->> 'id';
  if place is null and metric ->> 'id' is not null then
    perform private.refuse(409, 'That metric has been deleted.');
  elsif place is null and jsonb_array_length(target.metrics) >= 100 then
    perform private.refuse(413, 'A dataset can have at most 100 metrics.');
  end if;

  saved := private.patched_metric(
    target, coalesce(target.metrics -> place, jsonb_build_object('id', gen_random_uuid())), metric
  );
  metrics := case
    when place is null then target.metrics || saved else jsonb_set(target.metrics, array[place::text], saved)
  end;
  perform private.refuse(409, format('There is already a metric named "%s".', other ->> 'name'))
  from jsonb_array_elements(metrics) as other
  where lower(other ->> 'name') = lower(saved ->> 'name') and other -> 'id' <> saved -> 'id';
  if metric ? 'measure' then
    perform private.check_metric_inputs(metrics, saved);
  end if;
  return private.answer(
    mutation, private.set_metrics(target, metrics, mutation) || jsonb_build_object('id', saved -> 'id')
  );
end $$;

create function public.delete_metric(dataset uuid, metric uuid, mutation uuid default null)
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

grant execute on function public.save_metric, public.delete_metric to authenticated;
