-- A feed adds columns, and does nothing else to them.

create function private.column_additions(dataset private.datasets, columns jsonb)
returns jsonb language plpgsql set search_path = '' as $$
begin
  perform private.refuse(409, format('The dataset has a column "%s" of another kind.', wanted.name))
  from private.column_list(columns) as wanted
  join private.column_list(dataset.columns) as existing on existing.name = btrim(wanted.name)
  where existing.is_computed or existing.type is distinct from wanted.type;

  return to_jsonb(array(
    select jsonb_build_object('name', item -> 'name', 'type', item -> 'type', 'format', item -> 'format')
    from jsonb_array_elements(columns) as item
    where not exists (select from private.column_list(dataset.columns) where name = btrim(item ->> 'name'))
  ));
end $$;

-- A feed may give a key to a dataset that has neither a key nor rows.
create function private.feed_key_columns(dataset private.datasets, columns jsonb, names text[], part_column text)
returns text[] language plpgsql set search_path = '' as $$
declare
  wanted text[] := private.with_part_in_key(columns, private.key_column_ids(columns, names), part_column);
  present text[] := private.with_part_in_key(columns, dataset.key_columns, part_column);
begin
  if names is null or wanted = present then
    return present;
  end if;
  if dataset.row_count > 0 or dataset.key_columns <> '{}' then
    perform private.refuse(
      409, 'A feed cannot change the key of a dataset. Change it on the dataset''s page.'
    );
  end if;
  return wanted;
end $$;

-- Each of `columns` has an id of the sender's making; this swaps it for the real one in `rows`.
create function private.with_real_column_ids(rows jsonb, columns jsonb, dataset private.datasets)
returns jsonb language sql immutable set search_path = '' as $$
  with real_ids as (
    select jsonb_object_agg(given.id, stored.id) as by_given_id
    from private.column_list(columns) as given
    join private.column_list(dataset.columns) as stored on stored.name = btrim(given.name)
  )
  select to_jsonb(array(
    select (
      select coalesce(jsonb_object_agg(coalesce(by_given_id ->> key, key), value), '{}')
      from jsonb_each(cells)
    )
    from jsonb_array_elements(rows) with ordinality as incoming (cells, place)
    order by place
  ))
  from real_ids;
$$;

create function private.extend_dataset(dataset private.datasets, additions jsonb, key_names text[])
returns private.datasets language plpgsql set search_path = '' as $$
declare
  wanted_key text[];
begin
  if additions <> '[]' then
    perform private.change_columns(dataset, additions);
    dataset := private.lock_dataset(dataset.id);
  end if;

  wanted_key := private.feed_key_columns(dataset, dataset.columns, key_names, dataset.part_column);
  if wanted_key <> dataset.key_columns then
    perform private.refuse_while_importing(dataset);
    update private.datasets set key_columns = wanted_key where id = dataset.id returning * into dataset;
    perform private.publish_dataset(dataset.id);
  end if;
  return dataset;
end $$;
