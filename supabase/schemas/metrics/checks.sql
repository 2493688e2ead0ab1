-- A metric is checked when it is saved. What it names may change afterwards, and the client then
-- names the fault.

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
