-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
alter table private.datasets add metrics jsonb not null default '[]';
-- End of the part by hand.

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names, part_column, parts, metrics
from private.datasets
join private.streams using (id)
where not is_draft;

-- Works out a dataset's sources afresh. Call it after changing anything that names one.
create or replace function private.note_sources(dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
declare
  named constant uuid[] := private.looked_up(dataset.columns) || array(
    select (id #>> '{}')::uuid from jsonb_path_query(dataset.metrics, '$[*].target.dataset') as id
  );
begin
  delete from private.dataset_sources where dataset_id = dataset.id and source_id <> all (named);
  insert into private.dataset_sources (workspace_id, dataset_id, source_id)
  select workspace_id, dataset.id, id from private.datasets
  where workspace_id = dataset.workspace_id and id = any (named)
  on conflict do nothing;
end $$;

-- Whether this is a list of up to eight [own, theirs].
create function private.are_pairs(pairs jsonb) returns boolean language sql immutable set search_path = ''
return coalesce(pairs @? 'strict $ ? (
  @.type() == "array" && @.size() <= 8
  && !exists(@[*] ? (@.type() != "array"))
  && !exists(@[*] ? (@.size() != 2 || @[*].type() != "string"))
)', false);

create or replace function private.checked_lookup(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  lookup constant jsonb := nullif(definition -> 'lookup', 'null');
begin
  if lookup is null then
    return null;
  end if;
  if definition ->> 'formula' is not null then
    perform private.refuse(422, format('"%s" cannot have both a formula and a lookup.', definition ->> 'name'));
  end if;
  if not coalesce(lookup @? 'strict $ ? (@.dataset.type() == "string" && @.column.type() == "string")', false)
    or not private.are_pairs(lookup -> 'on') or lookup -> 'on' = '[]' then
    perform private.refuse(422, format(
      'The lookup of "%s" needs a dataset, a column, and one to eight pairs of columns to match.',
      definition ->> 'name'
    ));
  end if;
  return jsonb_build_object(
    'dataset', lower(lookup ->> 'dataset'), 'column', lookup -> 'column', 'on', lookup -> 'on'
  );
end $$;

create function private.check_pairs(columns jsonb, source private.datasets, pairs jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  pair jsonb;
  own jsonb;
  theirs jsonb;
begin
  for pair in select jsonb_array_elements(pairs) loop
    own := (select definition from private.columns_by_id(columns) where id = pair ->> 0);
    theirs := (select definition from private.columns_by_id(source.columns) where id = pair ->> 1);
    if own is null then
      perform private.refuse(422, format('This dataset has no column "%s" to match.', pair ->> 0));
    elsif theirs is null then
      perform private.refuse(422, format('"%s" has no column "%s" to match.', source.name, pair ->> 1));
    elsif private.differ_in_type(own, theirs) then
      perform private.refuse(422, format(
        '"%s" (%s) cannot be matched with "%s" (%s) in "%s": their types differ.',
        own ->> 'name', own ->> 'type', theirs ->> 'name', theirs ->> 'type', source.name
      ));
    end if;
  end loop;
end $$;

create or replace function private.check_lookup(workspace uuid, columns jsonb, wanted jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  lookup constant jsonb := wanted -> 'lookup';
  source private.datasets;
  theirs jsonb;
begin
  select * into source from private.datasets
  where workspace_id = workspace and id::text = lookup ->> 'dataset' and not is_draft;
  if not found then
    perform private.refuse(422, format(
      '"%s" looks up a dataset that was deleted, or is not in this workspace.', wanted ->> 'name'
    ));
  end if;

  select definition into theirs from private.columns_by_id(source.columns) where id = lookup ->> 'column';
  if not found then
    perform private.refuse(422, format('"%s" has no column "%s" to look up.', source.name, lookup ->> 'column'));
  elsif private.differ_in_type(wanted, theirs) then
    perform private.refuse(422, format(
      'The type of "%s" must be %s, like that of "%s" in "%s".',
      wanted ->> 'name', theirs ->> 'type', theirs ->> 'name', source.name
    ));
  end if;

  perform private.check_pairs(columns, source, lookup -> 'on');
end $$;

create function private.require_column(dataset private.datasets, column_id text, types text[], purpose text)
returns jsonb language plpgsql set search_path = '' as $$
declare
  found_column constant jsonb := (select definition from private.columns_by_id(dataset.columns) where id = column_id);
begin
  if found_column is null then
    perform private.refuse(422, format('"%s" has no column "%s" %s.', dataset.name, column_id, purpose));
  end if;
  -- A formula's type follows its inputs, so only the engine knows it.
  if not found_column ? 'formula' and found_column ->> 'type' <> all (types) then
    perform private.refuse(422, format(
      '"%s" in "%s" is of type %s, but a column %s must be %s.',
      found_column ->> 'name', dataset.name, found_column ->> 'type', purpose, array_to_string(types, ' or ')
    ));
  end if;
  return found_column;
end $$;

create function private.check_measure(dataset private.datasets, measure jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  op constant text := coalesce(measure ->> 'op', '');
begin
  if op in ('sum', 'mean', 'median', 'percentile', 'ratio') then
    perform private.require_column(dataset, measure ->> 'column', '{number}', 'to measure');
  elsif op in ('min', 'max') then
    perform private.require_column(dataset, measure ->> 'column', '{number, date, datetime}', 'to measure');
  elsif op in ('distinct', 'latest') then
    perform private.require_column(dataset, measure ->> 'column', null, 'to measure');
  elsif op not in ('count', 'share', 'metric', 'formula') then
    perform private.refuse(422, 'A metric needs a measure, such as {"op": "sum", "column": "c1"}.');
  end if;
  if op = 'ratio' then
    perform private.require_column(dataset, measure ->> 'per', '{number}', 'to divide by');
  end if;
  perform private.refuse(422, format('A measure "%s" needs "%s".', op, field))
  from (values ('percentile', 'percent'), ('share', 'where'), ('metric', 'id'), ('formula', 'formula')) as needs (of_op, field)
  where of_op = op and measure ->> field is null;
end $$;

-- The ids of the metrics that one is made from.
create function private.inputs_of_metric(metric jsonb)
returns setof text language sql immutable set search_path = '' as $$
  select metric #>> '{measure, id}' where metric #>> '{measure, op}' = 'metric'
  union
  select part[1] from regexp_matches(metric #>> '{measure, formula}', '"[^"]*"|''[^'']*''|\[([^]]*)\]', 'g') as part
  where part[1] is not null;
$$;

-- `metrics` are the dataset's, with this one among them.
create function private.check_metric_inputs(metrics jsonb, metric jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(422, format('"%s" uses a metric "%s" that this dataset does not have.', metric ->> 'name', id))
  from private.inputs_of_metric(metric) as id
  where not metrics @> jsonb_build_array(jsonb_build_object('id', id));

  if exists (
    with recursive reached (id) as (
      select private.inputs_of_metric(metric)
      union
      select further
      from reached join jsonb_array_elements(metrics) as other on other ->> 'id' = reached.id,
        private.inputs_of_metric(other) as further
    )
    select from reached where id = metric ->> 'id'
  ) then
    perform private.refuse(409, format('"%s" would be computed from itself, which is a cycle.', metric ->> 'name'));
  end if;
end $$;

create function private.checked_target(dataset private.datasets, target jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  sheet private.datasets;
  pairs constant jsonb := coalesce(target -> 'on', '[]');
begin
  if coalesce(target ->> 'per', '') not in ('minute', 'hour', 'day', 'week', 'month', 'quarter', 'year') then
    perform private.refuse(422, 'A target needs "per": a unit of time, such as "month".');
  end if;
  if jsonb_typeof(target -> 'value') = 'number' and not target ? 'dataset' then
    return jsonb_build_object('value', target -> 'value', 'per', target -> 'per');
  elsif target ? 'value' or not target ? 'dataset' or not private.are_pairs(pairs) then
    perform private.refuse(422, 'A target needs a number, or else a dataset, a column and up to eight pairs to match.');
  end if;

  select * into sheet from private.datasets
  where workspace_id = dataset.workspace_id and id::text = lower(target ->> 'dataset') and not is_draft;
  if not found then
    perform private.refuse(422, 'The target''s dataset was deleted, or is not in this workspace.');
  end if;
  perform private.require_column(sheet, target ->> 'column', '{number}', 'of targets');
  if target ? 'dateColumn' then
    perform private.require_column(sheet, target ->> 'dateColumn', '{date, datetime}', 'of periods');
  end if;
  perform private.check_pairs(dataset.columns, sheet, pairs);
  return jsonb_strip_nulls(jsonb_build_object(
    'dataset', sheet.id, 'column', target -> 'column', 'dateColumn', target -> 'dateColumn',
    'per', target -> 'per', 'on', pairs
  ));
end $$;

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
    select jsonb_object_agg(key, value) from jsonb_each(before || (patch - 'id'))
    where value <> 'null'
      and key in ('id', 'name', 'measure', 'filter', 'dateColumn', 'range', 'format', 'direction', 'target')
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
  return private.answer(mutation, private.set_metrics(
    target, jsonb_path_query_array(target.metrics, '$[*] ? (@.id != $id)', jsonb_build_object('id', metric)), mutation
  ));
end $$;

grant execute on function public.delete_metric to authenticated;
grant execute on function public.save_metric to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
