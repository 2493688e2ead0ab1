-- Edits and small feed requests: writes that take effect at once, in the present generation.

create type private.record_write as (
  record_id bigint,
  patch jsonb,
  cells jsonb,
  hand_edits jsonb,
  -- A running import's claim on the record, which passes to the new version.
  died integer,
  is_new boolean,
  is_changed boolean,
  trail jsonb
);

create function private.check_row_limit(row_count bigint)
returns void language plpgsql set search_path = '' as $$
begin
  if row_count > 2000000 then
    perform private.refuse(413, 'A dataset holds at most 2,000,000 rows, and this would take it past that.');
  end if;
end $$;

-- What each of `rows` does to its record; one without an "id" adds a record. In plain SQL,
-- PostgreSQL 15 would plan it again for each edit.
create function private.plan_writes(dataset private.datasets, rows jsonb, by_hand boolean, writer text default null)
returns private.record_write[] language plpgsql stable set search_path = '' as $$
begin
  return array(
    select (
      coalesce(
        given_id, dataset.last_record_id + count(*) filter (where given_id is null) over (order by place)
      ),
      patch,
      merged,
      case when by_hand then coalesce(existing.hand_edits, '{}') || patch else existing.hand_edits end,
      existing.died,
      existing.record_id is null,
      (merged, private.key_of(merged, dataset.key_columns)) is distinct from (stored, existing.key),
      private.next_trail(
        existing, dataset.generation, case when stored is not null then private.former_cells(stored, merged) end,
        jsonb_build_object('at', now(), 'by', writer),
        -- A bulk write would otherwise multiply the size of a dataset.
        case when jsonb_array_length(rows) > 1000 then 1 else 10 end
      )
    )::private.record_write
    from jsonb_array_elements(rows) with ordinality as incoming (item, place)
    cross join lateral (select (item ->> 'id')::bigint, item - 'id') as given (given_id, patch)
    left join private.record_with_id(dataset.id, dataset.generation, given_id) as existing on true
    cross join lateral cast(existing.cells_json as jsonb) as stored
    cross join lateral jsonb_strip_nulls(coalesce(stored, '{}') || patch) as merged
    order by place
  );
end $$;

-- Takes records out of the present generation, and returns the ids of those that were in it.
create function private.retire_records(dataset private.datasets, ids bigint[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retired bigint[];
begin
  if ids = '{}' then
    return ids;
  end if;
  with present as (
    select * from private.versions_of(dataset.id, ids) where private.lives_in(dataset.generation, born, died)
  ), erased as (
    delete from private.record_versions
    where ctid = any (array(select address from present where born = dataset.generation))
    returning record_id
  ), kept_for_history as (
    update private.record_versions set died = dataset.generation
    where ctid = any (array(select address from present where born < dataset.generation))
    returning record_id
  )
  select array(table erased union all table kept_for_history) into retired;
  return retired;
end $$;

create function private.check_writes(dataset private.datasets, writes private.record_write[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(409, 'A row that this change writes to has been deleted.')
  from unnest(writes) where is_new and record_id <= dataset.last_record_id;

  perform private.refuse(409, 'This change writes to one row twice.')
  from unnest(writes) group by record_id having count(*) > 1;
end $$;

-- Call this once the records being rewritten are retired, so that two may swap their keys.
create function private.check_keys_free(dataset private.datasets, writes private.record_write[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse_cell(place, private.key_names(dataset.columns, dataset.key_columns), format(
    'Another row already has the key %s (%s).',
    private.describe_key(cells, dataset.key_columns),
    private.key_names(dataset.columns, dataset.key_columns)
  ))
  from (
    select
      cells, ordinality as place, new_key,
      row_number() over (partition by new_key order by ordinality) as nth
    from unnest(writes) with ordinality, private.key_of(cells, dataset.key_columns) as new_key
    where is_changed and new_key is not null
  ) as keyed
  where nth > 1 or exists (select from private.record_with_key(dataset.id, dataset.generation, new_key));
end $$;

-- Writes rows that have passed private.check_cells, and returns the change: {put, remove, added}.
-- The caller holds the dataset's lock.
create function private.write_records(
  dataset private.datasets, rows jsonb, removals bigint[], by_hand boolean, writer text default null
) returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  writes private.record_write[];
  added bigint[];
  removed bigint[];
begin
  if dataset.import_id is not null then
    perform private.withdraw_from_import(dataset, removals);
  end if;
  removed := private.retire_records(dataset, removals);

  perform private.refuse(409, 'A row that this change writes to does not exist.')
  from jsonb_array_elements(rows) as item where (item ->> 'id')::bigint > dataset.last_record_id;
  writes := private.plan_writes(dataset, rows, by_hand, writer);
  perform private.check_writes(dataset, writes);
  added := array(select record_id from unnest(writes) where is_new);
  perform private.check_row_limit(dataset.row_count + cardinality(added) - cardinality(removed));

  perform private.retire_records(
    dataset, array(select record_id from unnest(writes) where is_changed and not is_new)
  );
  perform private.check_keys_free(dataset, writes);
  insert into private.record_versions (dataset_id, record_id, born, died, key, cells_json, hand_edits, dated, trail)
  select
    dataset.id, record_id, dataset.generation, died,
    private.key_of(cells, dataset.key_columns), cells::text, hand_edits,
    private.date_of(dataset, cells::text, now()), trail
  from unnest(writes) where is_changed;
  if dataset.import_id is not null then
    perform private.note_overlaps(dataset, writes);
  end if;

  update private.datasets set
    row_count = row_count + cardinality(added) - cardinality(removed),
    last_record_id = last_record_id + cardinality(added)
  where id = dataset.id;
  return jsonb_build_object(
    'put', (
      select coalesce(jsonb_agg(jsonb_build_array(record_id, cells)), '[]')
      from unnest(writes) where is_changed
    ),
    'remove', removed,
    'added', added
  );
end $$;

-- Publishes what private.write_records did, and returns {seq, added, changed, removed, rows}.
create function private.publish_records(
  before private.datasets, change jsonb, by_hand boolean, mutation uuid default null
) returns jsonb language plpgsql set search_path = '' as $$
declare
  after private.datasets;
  seq bigint;
begin
  update private.datasets
  set updated_at = clock_timestamp(), delivered_at = case when by_hand then delivered_at else now() end
  where id = before.id returning * into after;
  change := change || jsonb_build_object('updated_at', after.updated_at, 'delivered_at', after.delivered_at);
  if after.part_column is not null and not by_hand then
    change := change || jsonb_build_object('parts', private.parts_just_delivered(after));
  end if;
  seq := private.publish(before.id, change, mutation);
  if private.is_due_for_listing(before, after) then
    perform private.list_dataset(before.id);
  end if;
  return jsonb_build_object(
    'seq', seq,
    'added', jsonb_array_length(change -> 'added'),
    'changed', jsonb_array_length(change -> 'put') - jsonb_array_length(change -> 'added'),
    'removed', jsonb_array_length(change -> 'remove'),
    'rows', after.row_count
  );
end $$;

-- Each of `rows` patches the record that its "id" names, or else adds one. The answer's `ids` are
-- those of the added records, in order.
create function public.edit_records(
  dataset uuid,
  rows jsonb default '[]',
  remove bigint[] default '{}',
  by_hand boolean default true,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  change jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.check_cells(rows, target.columns);
  if jsonb_array_length(rows) + cardinality(remove) > 50000 then
    perform private.refuse(413, 'One edit can change at most 50,000 rows. Import a file instead.');
  end if;

  change := private.write_records(target, rows, remove, by_hand, private.own_name());
  if target.part_column is not null and not by_hand then
    perform private.note_deliveries(
      target, private.parts_among(jsonb_path_query_array(change, '$.put[*][1]') || rows, target.part_column),
      private.own_name(), null
    );
  end if;
  return private.answer(
    mutation,
    private.publish_records(target, change, by_hand, mutation) || jsonb_build_object('ids', change -> 'added')
  );
end $$;
grant execute on function public.edit_records to authenticated;
