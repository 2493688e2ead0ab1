-- The generation before an import is its restore point. A restore is an import too: it stages the
-- records that differ between that generation and the present one.

-- Keeps an import's restore point as it commits. The last five can be restored, and then that
-- restore undone. People and feeds have six each, and six for each part, so that a busy feed or a
-- busy part cannot push out another's. Returns the imports whose point has expired.
create function private.keep_restore_point(import private.imports)
returns uuid[] language sql set search_path = '' as $$
  update private.imports set restore_point = 'kept' where id = import.id;
  with expired as (
    update private.imports set restore_point = 'expired' where id in (
      select id from private.imports
      where workspace_id = import.workspace_id and dataset_id = import.dataset_id and restore_point = 'kept'
        and (feed_key_id is null) = (import.feed_key_id is null)
        and case when cardinality(import.parts) = 1 then parts = import.parts else coalesce(cardinality(parts), 0) <> 1 end
      order by generation desc offset 6
    )
    returning id
  )
  select array(table expired);
$$;

-- The records of a stretch, within a restore's parts, that differ between its generation and the present
-- one, in their cells or only in their key. One side is null for a record that only the other has.
create function private.differences(plan private.imports, after bigint, up_to bigint)
returns table (record_id bigint, past private.record_versions, present private.record_versions, in_cells boolean)
language sql stable set search_path = '' as $$
  select record_id, past.version, present.version, in_cells
  from (
    select record_id, version from private.records_in(plan.dataset_id, plan.restores_generation) as version
    where record_id > after and record_id <= up_to and not private.lives_in(plan.generation - 1, born, died)
  ) as past
  full join (
    select record_id, version from private.records_in(plan.dataset_id, plan.generation - 1) as version
    where record_id > after and record_id <= up_to and not private.lives_in(plan.restores_generation, born, died)
  ) as present using (record_id)
  cross join lateral (
    select (past.version).cells_json::jsonb is distinct from (present.version).cells_json::jsonb offset 0
  ) as compared (in_cells)
  where (in_cells or (past.version).key is distinct from (present.version).key) and (
    plan.parts is null
    or (past.record_id is null or (past.version).cells_json::jsonb ->> plan.part_column = any (plan.parts))
    and (present.record_id is null or (present.version).cells_json::jsonb ->> plan.part_column = any (plan.parts))
  );
$$;

-- The restore that would undo an import, and all that happened to the rows since.
create function private.plan_restore(dataset private.datasets, before_import uuid)
returns private.imports language plpgsql stable set search_path = '' as $$
declare
  undone private.imports;
  plan private.imports;
begin
  select * into undone from private.imports
  where id = before_import and dataset_id = dataset.id and status = 'committed';
  if found and undone.generation is null then
    perform private.refuse(410, 'That import changed nothing, so there is nothing to restore.');
  elsif undone.restore_point is distinct from 'kept' then
    perform private.refuse(410, 'The data from before that import is no longer kept.');
  end if;

  plan.dataset_id := dataset.id;
  plan.generation := dataset.generation + 1;
  plan.mode := 'restore';
  plan.source := undone.source;
  plan.restores_generation := undone.generation - 1;
  plan.columns := private.restored_columns(dataset, undone);
  plan.key_columns := undone.key_columns_before;
  return private.confine_restore(dataset, undone, plan);
end $$;

-- `shown` is that of the preview's first answer.
create function public.begin_restore(dataset uuid, import uuid, before_import uuid, shown jsonb default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  plan private.imports := private.plan_restore(target, before_import);
begin
  plan.id := import;
  plan.shown := shown;
  return private.begin_import(target, private.signed_by_caller(plan));
end $$;

-- What a restore would do to the stretch of records that follows `after`: {added, changed, removed,
-- typed, examples, next}. `typed` counts the cells that would lose what someone typed, and `next` is
-- null after the last stretch. The first answer also has the `columns`, `key_columns` and
-- `part_column` to come, and the `parts` that it keeps to.
create function public.preview_restore(dataset uuid, before_import uuid, after bigint default 0)
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  plan private.imports := private.plan_restore(target, before_import);
  up_to bigint := private.stretch_end(dataset, array[target.generation, plan.restores_generation], after);
begin
  return jsonb_build_object(
    'columns', plan.columns,
    'key_columns', plan.key_columns,
    'part_column', plan.part_column,
    'parts', plan.parts,
    'shown', jsonb_build_object(
      'updated_at', target.updated_at, 'generation', target.generation, 'last_id', target.last_record_id,
      'columns', target.columns, 'key_columns', target.key_columns, 'part_column', target.part_column
    ),
    'next', up_to
  ) || (
    with differing as materialized (
      select (past).cells_json as was, (present).cells_json as now, (present).hand_edits, record_id
      from private.differences(plan, after, coalesce(up_to, target.last_record_id))
      where in_cells
    ), typed as materialized (
      select record_id, lost
      from differing, unnest(private.typed_cells_lost(now::jsonb, hand_edits, was::jsonb)) as lost
      where hand_edits is not null and lost in (select id from private.column_list(target.columns))
    )
    select jsonb_build_object(
      'added', count(*) filter (where now is null),
      'changed', count(*) filter (where now is not null and was is not null),
      'removed', count(*) filter (where was is null),
      'typed', (select count(*) from typed),
      'examples', array(
        select jsonb_build_object('row', now::jsonb, 'column', lost)
          || case when was is null then '{}' else jsonb_build_object('after', was::jsonb -> lost) end
        from (select * from typed order by record_id limit 3) as first
        join differing using (record_id) order by record_id
      )
    )
    from differing
  );
end $$;

grant execute on function public.begin_restore, public.preview_restore to authenticated;
