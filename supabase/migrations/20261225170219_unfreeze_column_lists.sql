-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

create or replace function private.add_widget(board private.boards, fields jsonb)
returns private.widgets language plpgsql set search_path = '' as $$
declare
  widget private.widgets := jsonb_populate_record(
    null::private.widgets, '{"title": "", "config": {}, "x": 0, "y": 0, "w": 4, "h": 4}' || fields
  );
begin
  perform private.check_widget(widget);
  widget.config := private.patched('{"config": {}}', jsonb_build_object('config', widget.config)) -> 'config';
  insert into private.widgets (id, workspace_id, board_id, kind, title, dataset_id, file_id, config, x, y, w, h)
  values (
    coalesce(widget.id, gen_random_uuid()), board.workspace_id, board.id, widget.kind, widget.title,
    widget.dataset_id, widget.file_id, widget.config, widget.x, widget.y, widget.w, widget.h
  ) returning * into widget;
  return widget;
end $$;

create or replace function private.widget_verbs(before private.widgets, after private.widgets)
returns text[] language sql immutable set search_path = '' as $$
  select case
    when after.deleted_at is not null and before.deleted_at is null then '{deleted}'
    when after.deleted_at is not null then '{}'
    when before.deleted_at is not null then '{restored}'
    else array_remove(array[
      case when before.title <> after.title then 'renamed' end,
      case when (before.w, before.h) <> (after.w, after.h) then 'resized'
        when (before.x, before.y) <> (after.x, after.y) then 'moved' end,
      case when (before.kind, before.dataset_id, before.file_id, before.config)
        is distinct from (after.kind, after.dataset_id, after.file_id, after.config) then 'configured' end
    ], null)
  end;
$$;

-- Every write to a dataset holds this lock, and takes it before any stream's.
create or replace function private.lock_dataset(id uuid)
returns private.datasets language sql volatile set search_path = '' as $$
  select * from private.datasets where datasets.id = lock_dataset.id for no key update;
$$;

-- This and the look-ups below have no settings, which would stop them being inlined.
create or replace function private.records_in(dataset uuid, generation integer)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where dataset_id = dataset and private.lives_in(records_in.generation, born, died);
$$;

-- The limit keeps this a look-up for each id, rather than a join that reads the whole dataset.
create or replace function private.record_with_id(dataset uuid, generation integer, wanted bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(dataset, record_with_id.generation) where record_id = wanted limit 1;
$$;

-- What each of `rows` does to its record; one without an "id" adds a record.
create or replace function private.plan_writes(dataset private.datasets, rows jsonb, by_hand boolean)
returns private.record_write[] language sql stable set search_path = '' as $$
  select array(
    select (
      coalesce(
        given_id, dataset.last_record_id + count(*) filter (where given_id is null) over (order by place)
      ),
      patch,
      merged,
      case when by_hand then coalesce(existing.hand_edits, '{}') || patch else existing.hand_edits end,
      existing.died,
      existing.record_id is null,
      (merged, private.key_of(merged, dataset.key_columns)) is distinct from (stored, existing.key)
    )::private.record_write
    from jsonb_array_elements(rows) with ordinality as incoming (item, place)
    cross join lateral (select (item ->> 'id')::bigint, item - 'id') as given (given_id, patch)
    left join private.record_with_id(dataset.id, dataset.generation, given_id) as existing on true
    cross join lateral cast(existing.cells_json as jsonb) as stored
    cross join lateral jsonb_strip_nulls(coalesce(stored, '{}') || patch) as merged
    order by place
  );
$$;

-- The dataset is compared as bytes so that only the index of keys can serve. Given the choice, the
-- planner takes the primary key for a dataset that it believes small, and reads all of it each time.
create or replace function private.record_with_key(dataset uuid, generation integer, wanted text)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where uuid_send(dataset_id) = uuid_send(dataset) and key = wanted collate "C"
    and private.lives_in(record_with_key.generation, born, died)
  limit 1;
$$;

create or replace function private.numbered_lines(lines text)
returns table (line text, place bigint) language sql immutable
begin atomic
  select line, place from string_to_table(lines collate "C", e'\n') with ordinality as numbered (line, place);
end;

-- Each of `columns` has an id of the sender's making; this swaps it for the real one in `rows`.
create or replace function private.with_real_column_ids(rows jsonb, columns jsonb, dataset private.datasets)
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

-- Gives each row the id of the record that has its key, if one does.
create or replace function private.match_by_key(dataset private.datasets, rows jsonb)
returns jsonb language sql stable set search_path = '' as $$
  select to_jsonb(array(
    select item || jsonb_build_object('id', (
      select record_id
      from private.record_with_key(dataset.id, dataset.generation, private.key_of(item, dataset.key_columns))
    ))
    from jsonb_array_elements(rows) with ordinality as incoming (item, place)
    order by place
  ));
$$;

create or replace function public.copy_file(file uuid, name text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  original private.files;
  duplicate uuid;
begin
  -- The lock keeps the object from being orphaned before its second file exists.
  select * into original from private.files where id = file and is_stored for key share;
  perform private.require_role(original.workspace_id, 'editor', 'file');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;

  insert into private.files (
    workspace_id, name, folder, size, type, storage_key, uploader_id, uploader_name, is_stored
  ) values (
    original.workspace_id, private.checked_name(name, 'file'), original.folder, original.size, original.type,
    original.storage_key, original.uploader_id, original.uploader_name, true
  ) returning id into duplicate;
  return private.list_files(original.workspace_id, array[duplicate], mutation);
end $$;

create or replace function private.refuse_repeated_key(import private.imports)
returns void language sql set search_path = '' as $$
  select private.refuse(409, format(
    'Two rows have the same key (%s). Remove one, or choose a key that is unique.',
    private.key_names(import.columns, import.key_columns)
  ));
$$;

create or replace function private.has_step(import private.imports, step integer)
returns boolean language sql stable set search_path = '' as $$
  select exists (select from private.import_steps where import_id = import.id and number = step);
$$;

create or replace function private.list_import(import private.imports)
returns jsonb language sql volatile set search_path = '' as $$
  select private.announce(import.workspace_id, private.entities('imports', import.id));
$$;

-- Whether the keys stored with the present records still mean the same in the import.
create or replace function private.keeps_key(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.key_columns = import.key_columns_before
    and not import.key_columns && private.retyped_columns(import.columns_before, import.columns);
$$;

create or replace function private.note_overlaps(dataset private.datasets, writes private.record_write[])
returns void language sql set search_path = '' as $$
  insert into private.import_overlaps as earlier
  select dataset.import_id, record_id, patch from unnest(writes)
  on conflict (import_id, record_id) do update set patch = earlier.patch || excluded.patch;
$$;

create or replace function private.unmatched_records(import private.imports, up_to bigint)
returns setof private.record_versions language sql stable as $$
  select * from private.records_in(import.dataset_id, import.generation - 1)
  where record_id > import.swept_to and record_id <= up_to and record_id not in (
    select matched.record_id from private.import_matches as matched
    where import_id = import.id and matched.record_id > import.swept_to and matched.record_id <= up_to
  );
$$;

create or replace function private.sweep_removals(import private.imports, up_to bigint)
returns bigint[] language sql volatile set search_path = '' as $$
  select private.stage_versions(
    import, '{}', array(select record_id from private.unmatched_records(import, up_to))
  );
$$;

create or replace function private.boards_named_by(screen private.screens)
returns uuid[] language sql immutable set search_path = '' as $$
  select screen.featured_board_id
    || array(select (entry ->> 'board')::uuid from jsonb_array_elements(screen.playlist) as entry);
$$;

create or replace function private.needs_of(screen private.screens)
returns uuid[] language sql stable set search_path = '' as $$
  select array(
    select distinct need
    from private.boards
    left join private.widgets on board_id = boards.id and widgets.deleted_at is null
    cross join unnest(array[boards.id, dataset_id, file_id]) as need
    where boards.id = any (private.boards_named_by(screen)) and boards.deleted_at is null and need is not null
  ) || screen.id;
$$;

create or replace function private.regrant(screen private.screens)
returns void language sql volatile set search_path = '' as $$
  select private.set_grants(screen, private.needs_of(screen));
$$;

create or replace function private.lock_screens_showing(workspace uuid, board uuid)
returns setof private.screens language sql volatile set search_path = '' as $$
  select * from private.screens
  where workspace_id = workspace and board = any (private.boards_named_by(screens))
  order by id for no key update;
$$;

create or replace function private.list_screen(screen private.screens)
returns jsonb language sql volatile set search_path = '' as $$
  select private.announce(screen.workspace_id, private.entities('paired_screens', screen.id));
$$;

-- A client that has missed more than a week, 10,000 changes or 32 MB loads afresh instead.
create or replace function private.is_outdated(change private.changes, stream private.streams)
returns boolean language sql stable as $$
  select change.logged_at < now() - interval '7 days'
    or change.seq <= stream.seq - 10000
    or change.bytes_logged < stream.bytes_logged - 32000000;
$$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
