-- Who changed a record. An import notes nothing: what it did is the difference between two versions,
-- for as long as both are kept. Edits and feeds rewrite a version in place, so each leaves a step in
-- that version's trail: {at, by, was}, where `was` holds the former cells, or is absent for a new
-- record. A full trail makes one step, with a `count`, of those that follow its first. The first also
-- says where the version came from:
--   follows   the version of an earlier generation, which has a trail of its own
--   since     when this version was first written, by an import or by a release that kept no trail

create function private.former_cells(before jsonb, after jsonb) returns jsonb language sql immutable
return (
  select coalesce(jsonb_object_agg(id, before -> id), '{}') from jsonb_object_keys(before || after) as id
  where before -> id is distinct from after -> id
);

-- The trail of the version that takes the place of `existing`, with at most `most` steps.
create function private.next_trail(
  existing private.record_versions, generation integer, was jsonb, step jsonb, most integer
) returns jsonb language sql immutable as $$
  select case
    when existing.record_id is null then jsonb_build_array(step)
    when existing.born < generation then jsonb_build_array(step || jsonb_build_object('was', was, 'follows', true))
    when existing.trail is null then jsonb_build_array(step || jsonb_build_object('was', was, 'since', existing.written_at))
    when most = 1 or octet_length(existing.trail::text) > 20000 then jsonb_build_array(step || jsonb_build_object('was', was))
    when jsonb_array_length(existing.trail) < most then existing.trail || (step || jsonb_build_object('was', was))
    else jsonb_set(existing.trail - 1, '{1}', jsonb_build_object(
      'at', existing.trail #> '{2, at}',
      'count', coalesce((existing.trail #>> '{1, count}')::bigint, 1) + 1,
      'was', (existing.trail #> '{2, was}') || (existing.trail #> '{1, was}')
    )) || (step || jsonb_build_object('was', was))
  end
$$;

-- {column: [before, after]}.
create function private.cell_changes(was jsonb, cells jsonb) returns jsonb language sql immutable set search_path = ''
return (select jsonb_object_agg(key, jsonb_build_array(value, cells -> key)) from jsonb_each(was) where value <> coalesce(cells -> key, 'null'));

-- The version that one took the place of. A replace gives a row a new id, and then its key tells.
create function private.version_before(
  dataset private.datasets, version private.record_versions, cells jsonb, import private.imports
) returns private.record_versions language sql stable set search_path = '' as $$
  select * from private.record_with_id(dataset.id, version.born - 1, version.record_id)
  union all
  select * from private.record_with_key(dataset.id, version.born - 1, private.key_of(cells, import.key_columns))
  where import.mode = 'replace' and import.key_columns = import.key_columns_before
  limit 1
$$;

-- A record's latest changes, the newest first: [{at, by, import, count, kind, cells}]. The kind is `changed`,
-- with `cells`; `added`; or `written`, if what came before is no longer known.
create function public.read_row_changes(dataset uuid, id bigint)
returns jsonb language plpgsql stable security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  target private.datasets;
  version private.record_versions;
  earlier private.record_versions;
  import private.imports;
  cells jsonb;
  step jsonb;
  was jsonb;
  written_at timestamptz;
  changes jsonb := '[]';
begin
  select * into target from private.datasets where datasets.id = dataset;
  perform private.require_role(target.workspace_id, 'viewer', 'dataset');
  select * into version from private.record_with_id(dataset, target.generation, id);

  while version.record_id is not null and jsonb_array_length(changes) < 20 loop
    cells := version.cells_json::jsonb;
    for step in select item from jsonb_array_elements(version.trail) with ordinality as steps (item, place) order by place desc loop
      changes := changes || (step - '{was, follows, since}'::text[] || jsonb_build_object(
        'kind', case when step ? 'was' then 'changed' else 'added' end, 'cells', private.cell_changes(step -> 'was', cells)
      ));
      cells := jsonb_strip_nulls(cells || coalesce(step -> 'was', '{}'));
    end loop;
    step := version.trail -> 0;
    exit when not step ?| '{follows, since}';

    import := null;
    written_at := coalesce((step ->> 'since')::timestamptz, version.written_at);
    if step -> 'follows' is null then
      select * into import from private.imports
      where workspace_id = target.workspace_id and dataset_id = dataset and status = 'committed'
        and generation = version.born and ended_at >= written_at;
    end if;
    earlier := private.version_before(target, version, cells, import);
    was := private.former_cells(earlier.cells_json::jsonb, cells);
    if step -> 'follows' is null and (earlier.record_id is null or was <> '{}') then
      changes := changes || jsonb_build_object(
        'at', coalesce(import.ended_at, written_at), 'by', import.actor_name, 'import', import.source,
        'cells', case when earlier.record_id is not null then private.cell_changes(was, cells) end,
        'kind', case
          when earlier.record_id is not null then 'changed'
          when version.record_id > import.last_record_id_before
            and (import.mode <> 'replace' or import.last_record_id_before = 0 or import.key_columns <> '{}' and import.restore_point = 'kept')
          then 'added' else 'written'
        end
      );
    end if;
    version := earlier;
  end loop;
  return jsonb_path_query_array(changes, '$[0 to 19]');
end $$;
grant execute on function public.read_row_changes to authenticated;
