-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.changed_cells;
drop function private.clear_import_matches;
drop function private.commit_import;
drop function private.generations_kept;
drop function private.settle_overlaps;
drop function private.stage_by_id;
drop function private.stage_by_key;
drop function private.stage_versions;
drop function private.surplus_records;
drop function private.unstage_records;
drop function public.begin_import;
drop function public.begin_restore;
drop index private.record_versions_dataset_id_died_idx;
drop type private.staged_record;

-- By hand: changes to existing tables and enums.
alter table private.datasets
  add is_ranked boolean not null default true,
  add former_names jsonb not null default '[]';
alter table private.imports
  alter generation drop not null,
  add keyed_to bigint,
  add shown jsonb,
  add restore_point text check (restore_point in ('kept', 'expired'));
alter table private.import_steps add kind text not null default 'rows' check (kind in ('rows', 'keys', 'overlaps'));
alter table private.import_overlaps drop constraint import_overlaps_import_id_fkey;
alter table private.record_versions alter written_at set default clock_timestamp(), add dated text collate "C";
alter table private.record_versions alter dated set statistics 10;
-- End of the part by hand.

create table private.import_patches (
  import_id uuid,
  record_id bigint,
  line text not null,
  weight integer not null,
  primary key (import_id, record_id)
);

alter table private.import_patches enable row level security;

create or replace function private.clear_dropped_datasets() returns boolean language plpgsql set search_path = '' as $$
declare
  dropped uuid := (select id from private.dropped_datasets limit 1);
begin
  delete from private.record_versions where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(cells_json)))])
    from (
      select ctid, cells_json from private.record_versions where dataset_id = dropped limit private.step_rows()
    ) as versions
  ));
  if not found then
    delete from private.dropped_datasets where id = dropped;
  end if;
  return dropped is not null;
end $$;

-- Busy feeds always leave something to list, so only a full step means more.
create or replace function private.list_updated_datasets() returns boolean language plpgsql set search_path = '' as $$
declare
  ids uuid[];
  step integer;
begin
  select array_agg(id), private.step_length(array_agg(private.weight_of(columns::text))) into ids, step
  from (
    select id, columns from private.datasets where updated_at > listed_at
    order by listed_at limit 100 for no key update skip locked
  ) as updated;
  perform private.list_dataset(id) from unnest(ids[:step]) as id;
  return coalesce(step < cardinality(ids), false);
end $$;

-- The names that stored columns have had, as [{id, name}] with the latest first, once a dataset has changed
-- to `columns`. Files and feeds go on using them, and must not bring a renamed or deleted column back.
create function private.former_names(dataset private.datasets, columns jsonb)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select jsonb_build_object('id', id, 'name', name)
    from (
      select distinct on (name) id, name, place from private.column_list(dataset.columns || dataset.former_names)
      where not is_computed order by name, place
    ) as known
    where name not in (select name from private.column_list(former_names.columns))
    order by place limit 500
  ));
$$;

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names
from private.datasets
join private.streams using (id)
where not is_draft;

-- Adds, renames, formats and removes columns. Changing a stored column's type is an import.
create or replace function private.change_columns(dataset private.datasets, changes jsonb, mutation uuid default null)
returns jsonb language plpgsql set search_path = '' as $$
declare
  planned jsonb := private.plan_columns(dataset, changes);
begin
  perform private.refuse_while_importing(dataset);
  if private.retyped_columns(dataset.columns, planned) <> '{}' then
    perform private.refuse(409, 'A column of that name exists with another type.');
  end if;
  if not array(select id from private.column_list(planned)) @> dataset.key_columns then
    perform private.refuse(409, 'That column is part of the key. Change the key first.');
  end if;
  update private.datasets set columns = planned, former_names = private.former_names(dataset, planned)
  where id = dataset.id;
  return private.publish_dataset(dataset.id, '{}', mutation) || jsonb_build_object('columns', planned);
end $$;

-- Writes rows that have passed private.check_cells, and returns the change: {put, remove, added}.
-- The caller holds the dataset's lock.
create or replace function private.write_records(
  dataset private.datasets, rows jsonb, removals bigint[], by_hand boolean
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
  writes := private.plan_writes(dataset, rows, by_hand);
  perform private.check_writes(dataset, writes);
  added := array(select record_id from unnest(writes) where is_new);
  perform private.check_row_limit(dataset.row_count + cardinality(added) - cardinality(removed));

  perform private.retire_records(
    dataset, array(select record_id from unnest(writes) where is_changed and not is_new)
  );
  perform private.check_keys_free(dataset, writes);
  insert into private.record_versions (dataset_id, record_id, born, died, key, cells_json, hand_edits, dated)
  select
    dataset.id, record_id, dataset.generation, died,
    private.key_of(cells, dataset.key_columns), cells::text, hand_edits,
    private.date_of(dataset, cells::text, now())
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

create index record_versions_dataset_id_died_born_idx
on private.record_versions (dataset_id, died, born) where died is not null;

create index records_by_age on private.record_versions (dataset_id, dated, written_at, record_id)
where dated is not null and died is null;

-- A row's bytes, and as many again as it costs to find and write one. Its length is known without
-- reading it.
create function private.weight_of(content text) returns integer language sql immutable
return coalesce(octet_length(content), 0) + 200;

-- Work that grows with the data is done in steps, each well within Supabase's 8 s for a statement.
-- A row may hold ten bytes or a million, so a step is bounded by weight. It takes items until their
-- weight reaches this, and so always at least one.
create function private.step_weight() returns integer language sql immutable set search_path = ''
return 4000000;

-- The last id of the step's worth of records that follows `after`, or null if that is all the rest.
-- Only the versions in one or two `generations` are read, each at the cost of `extra` more bytes.
create function private.stretch_end(
  dataset uuid, generations integer[], after bigint, extra integer default 0
) returns bigint language sql stable set search_path = '' as $$
  select record_id from (
    select record_id, sum(case
      when private.lives_in(generations[1], born, died)
        or private.lives_in(coalesce(generations[2], -1), born, died)
      then private.weight_of(cells_json) + extra else 50
    end) over (order by record_id rows unbounded preceding)
    from private.record_versions where dataset_id = dataset and record_id > after
  ) as walked (record_id, weight)
  where weight >= private.step_weight() limit 1;
$$;

-- With its column gone nothing says how old a row is, so nothing is removed.
create function private.knows_ages(dataset private.datasets)
returns boolean language sql immutable set search_path = '' as $$
  select dataset.keep_days_column is null or private.is_dated_by(dataset.columns, dataset.keep_days_column);
$$;

create function private.with_retention(
  dataset private.datasets, keep_rows integer, keep_days integer, by_column text
) returns private.datasets language plpgsql stable set search_path = '' as $$
begin
  dataset.keep_rows := keep_rows;
  dataset.keep_days := keep_days;
  dataset.keep_days_column := by_column;
  if keep_rows not between 1 and 2000000 or keep_days not between 1 and 36500 then
    perform private.refuse(422, 'A dataset keeps from 1 to 2,000,000 rows, or from 1 to 36,500 days.');
  end if;
  if not private.knows_ages(dataset) then
    perform private.refuse(422, 'The age of a row is counted by a stored date or date and time column.');
  end if;
  return dataset;
end $$;

create or replace function public.set_retention(
  dataset uuid,
  keep_rows integer default null,
  keep_days integer default null,
  by_column text default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  target := private.with_retention(target, keep_rows, keep_days, by_column);
  update private.datasets set
    keep_rows = target.keep_rows, keep_days = target.keep_days, keep_days_column = by_column,
    is_ranked = target.keep_rows is null
  where id = dataset
  returning * into target;
  delete from private.expiry_passes where dataset_id = dataset;
  -- Most datasets are one stretch, and their feeds then keep to the limit from the next request.
  perform private.walk_for_retention(target);
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;

-- How many records a limit of days would remove from the stretch that follows `after`:
-- {expired, next}. `next` is null after the last stretch.
create function public.preview_retention(
  dataset uuid, keep_days integer, by_column text default null, after bigint default 0
) returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  target private.datasets := private.with_retention(private.edit_dataset(dataset), null, keep_days, by_column);
  up_to bigint := private.stretch_end(dataset, array[target.generation], after);
begin
  return jsonb_build_object(
    'expired', cardinality(private.expired_records(target, after, coalesce(up_to, target.last_record_id))),
    'next', up_to
  );
end $$;

-- A row that is sent again as it was has been written too, and so is not among the oldest.
create function private.renew_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  if coalesce(dataset.keep_rows, dataset.keep_days) is not null and dataset.keep_days_column is null then
    update private.record_versions set written_at = clock_timestamp() where ctid = any (array(
      select address from private.versions_of(dataset.id, ids)
      where private.lives_in(dataset.generation, born, died)
    ));
  end if;
end $$;

-- What `records_by_age` orders a version by, before the time of writing. Null keeps it out of that
-- index, which a dataset with no limit of rows therefore does not pay for.
create function private.date_of(dataset private.datasets, cells_json text, written_at timestamptz)
returns text language sql stable as $$
  select case
    when dataset.keep_rows is null then null
    when dataset.keep_days_column is null then ''
    else coalesce(
      cells_json::jsonb ->> dataset.keep_days_column,
      to_char(written_at at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')
    )
  end;
$$;

-- Whether `records_by_age` holds exactly the present records, in their order.
create function private.can_trim(dataset private.datasets)
returns boolean language sql immutable set search_path = '' as $$
  select dataset.keep_rows is not null and dataset.is_ranked and dataset.import_id is null
    and private.knows_ages(dataset);
$$;

-- The oldest records beyond the limit, up to the weight of `room`.
create function private.surplus_records(dataset private.datasets, room integer)
returns bigint[] language plpgsql stable set search_path = '' set enable_sort = off as $$
begin
  return (
    select coalesce((array_agg(record_id))[:private.step_length(array_agg(weight), room)], '{}')
    from (
      select record_id, private.weight_of(cells_json) from private.record_versions
      where dataset_id = dataset.id and dated is not null and died is null
      order by dated, written_at, record_id
      limit least(greatest(dataset.row_count - dataset.keep_rows, 0), room / private.weight_of(''))
    ) as oldest (record_id, weight)
  );
end $$;

-- Writes a feed's rows, of which `matched` name records, and removes the oldest in the same change.
-- Those may be among the rows just written, which then never show.
create function private.write_within_limit(dataset private.datasets, rows jsonb, matched bigint[])
returns jsonb language plpgsql set search_path = '' as $$
declare
  can_trim boolean := private.can_trim(dataset);
  change jsonb;
  surplus bigint[];
begin
  perform private.renew_records(dataset, matched);
  -- The most rows that any dataset holds is checked once the oldest have gone.
  dataset.row_count := case when can_trim then 0 else dataset.row_count end;
  change := private.write_records(dataset, rows, '{}', by_hand => false);
  if not can_trim then
    return change;
  end if;

  dataset := private.lock_dataset(dataset.id);
  surplus := private.surplus_records(
    dataset, private.step_weight() + pg_column_size(rows) + jsonb_array_length(rows) * private.weight_of('')
  );
  if surplus = '{}' then
    return change;
  end if;
  perform private.write_records(dataset, '[]', surplus, by_hand => false);
  return change || jsonb_build_object(
    'put', array(
      select row from jsonb_array_elements(change -> 'put') as row where (row ->> 0)::bigint <> all (surplus)
    ),
    'added', array(
      select id from jsonb_array_elements(change -> 'added') as id where id::bigint <> all (surplus)
    ),
    'remove', array(select unnest(surplus) except select jsonb_array_elements(change -> 'added')::bigint)
  );
end $$;

-- Feeds keep within the limit as they write; this catches up after imports, edits and a new limit.
create or replace function private.apply_row_limits() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
  surplus bigint[];
begin
  select * into dataset from private.datasets where row_count > keep_rows and private.can_trim(datasets)
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  surplus := private.surplus_records(dataset, private.step_weight());
  perform private.drop_records(dataset, surplus);
  return surplus <> '{}';
end $$;

-- A day is kept until it has wholly passed out in the workspace's zone.
create function private.expired_records(dataset private.datasets, after bigint, up_to bigint)
returns bigint[] language plpgsql stable set search_path = '' as $$
declare
  oldest_kept timestamptz := now() - make_interval(days => dataset.keep_days);
  cutoff text;
begin
  -- Cells sort as text.
  select case type
    when 'date' then to_char(oldest_kept at time zone time_zone, 'YYYY-MM-DD')
    else to_char(oldest_kept at time zone 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS')
  end into cutoff
  from private.workspaces, private.column_list(dataset.columns) as dating
  where workspaces.id = dataset.workspace_id and dating.id = dataset.keep_days_column;

  return array(
    select record_id from private.records_in(dataset.id, dataset.generation)
    where record_id > after and record_id <= up_to and oldest_kept is not null and case
      when cutoff is null then written_at < oldest_kept
      else cells_json::jsonb ->> dataset.keep_days_column < cutoff collate "C"
    end
  );
end $$;

-- Removes the next stretch's expired records, and gives the others their private.date_of.
create function private.walk_for_retention(dataset private.datasets)
returns void language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  after bigint := coalesce((select walked_to from private.expiry_passes where dataset_id = dataset.id), 0);
  -- A running import's versions must be ranked too.
  stretch_end bigint := private.stretch_end(dataset.id, array[dataset.generation, dataset.generation + 1], after);
  up_to bigint := coalesce(stretch_end, dataset.last_record_id);
begin
  perform private.drop_records(dataset, private.expired_records(dataset, after, up_to));
  if not dataset.is_ranked then
    update private.record_versions set dated = private.date_of(dataset, cells_json, written_at)
    where dataset_id = dataset.id and record_id > after and record_id <= up_to
      and coalesce(died > dataset.generation, true)
      and dated is distinct from private.date_of(dataset, cells_json, written_at);
    update private.datasets set is_ranked = true where id = dataset.id and stretch_end is null;
  end if;

  -- A short stretch ends the pass. A busy feed would never leave it an empty one.
  insert into private.expiry_passes (dataset_id, walked_to, due_at) values (
    dataset.id, coalesce(stretch_end, 0), case when stretch_end is null then now() + interval '1 hour' else now() end
  )
  on conflict (dataset_id) do update set walked_to = excluded.walked_to, due_at = excluded.due_at;
end $$;

create or replace function private.expire_records() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
begin
  select * into dataset from private.datasets
  where (keep_days is not null or not is_ranked) and private.knows_ages(datasets)
    and not exists (select from private.expiry_passes where dataset_id = id and due_at > now())
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  perform private.walk_for_retention(dataset);
  return true;
end $$;

-- Answers {status: "written"}. Rows get their ids in the order of their batches, so one that has
-- overtaken the batch before it answers {status: "early"}, and is sent again. The caller holds the
-- dataset's lock.
create or replace function private.stage_batch(dataset private.datasets, import_id uuid, batch integer, rows text)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  import private.imports := private.resume_import(dataset, import_id);
  lines text;
  touched bigint[];
begin
  if private.has_step(import, batch) then
    return '{"status": "written"}';
  end if;
  if import.status <> 'running' or import.swept_to is distinct from 0 or import.keyed_to is not null
    or import.mode = 'restore' or batch < 0
  then
    perform private.refuse(409, 'This import takes no more rows.');
  end if;
  if batch > 0 and not private.has_step(import, batch - 1) then
    return '{"status": "early"}';
  end if;

  lines := private.checked_lines(rows, import.columns, may_have_ids => import.mode = 'rewrite');
  touched := case
    when import.mode = 'rewrite' then private.stage_by_id(dataset, import, lines)
    when import.key_columns <> '{}' and dataset.row_count > 0
      and (private.keeps_key(import) or private.brings_key(import))
      then private.stage_by_key(dataset, import, lines)
    else private.stage_new_records(import, lines)
  end;
  insert into private.import_steps (import_id, number, record_ids) values (import.id, batch, touched);
  perform private.check_row_limit(
    added + case when mode in ('append', 'merge') then dataset.row_count else 0 end
  )
  from private.imports where id = import.id;
  return '{"status": "written"}';
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

-- What a sender must know to read its data. `answer` is set if the request was made before.
create or replace function public.describe_feed(key text, idempotency_key text default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.find_feed_key(key);
begin
  perform private.check_feed_rate(feed_key);
  return (
    select jsonb_build_object(
      'name', datasets.name,
      'columns', jsonb_path_query_array(columns, '$[*] ? (!exists(@.formula))'),
      'former_names', former_names,
      'key_columns', key_columns,
      'is_empty', row_count = 0,
      'time_zone', time_zone,
      'answer', (
        select answer from private.mutations where id = private.feed_mutation(datasets.id, idempotency_key)
      )
    )
    from private.datasets join private.workspaces on workspaces.id = workspace_id
    where datasets.id = feed_key.dataset_id
  );
end $$;

create or replace function private.write_feed_rows(dataset private.datasets, mode text, rows jsonb)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  matched bigint[] := '{}';
begin
  perform private.check_cells(rows, dataset.columns);
  if coalesce(mode, '') not in ('append', 'merge', 'delete') or rows @? '$[*].id' then
    perform private.refuse(400, 'A feed appends, merges or deletes, and names rows by key alone.');
  end if;
  if jsonb_array_length(rows) > 50000 then
    perform private.refuse(413, 'One request takes at most 50,000 rows. Send more with `tallywall push`.');
  end if;
  perform private.check_keys_present(rows, dataset.columns, dataset.key_columns);

  if mode <> 'append' and rows <> '[]' then
    if dataset.key_columns = '{}' then
      perform private.refuse(422, format(
        '"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name
      ));
    end if;
    rows := private.match_by_key(dataset, rows);
    matched := array(select jsonb_path_query(rows, '$[*].id ? (@ != null)')::bigint);
  end if;

  if mode = 'delete' then
    return private.write_records(dataset, '[]', matched, by_hand => false);
  end if;
  return private.write_within_limit(dataset, rows, matched);
end $$;

-- A busy feed always leaves something to remove, so only a full step means more.
create or replace function private.prune_mutations() returns boolean language plpgsql set search_path = '' as $$
declare
  ids uuid[];
  step integer;
begin
  select array_agg(id), private.step_length(array_agg(private.weight_of('') + coalesce(pg_column_size(answer), 0)))
  into ids, step
  from (select id, answer from private.mutations where expires_at < now() limit private.step_rows()) as expired;
  delete from private.mutations where id = any (ids[:step]);
  return coalesce(step < cardinality(ids), false) or step = private.step_rows();
end $$;

create function public.begin_import(
  dataset uuid,
  import uuid,
  mode text,
  source text,
  columns jsonb default '[]',
  key_columns text[] default null,
  settings jsonb default null,
  shown jsonb default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  plan private.imports := private.plan_import(target, import, mode, source, columns, key_columns);
begin
  if length(settings::text) > 200000 then
    perform private.refuse(413, 'The import''s settings are too large to remember.');
  end if;
  plan.settings := settings;
  plan.shown := shown;
  return private.begin_import(target, private.signed_by_caller(plan));
end $$;

-- Does the next piece of what is left. Answers {status: "running", progress} until it can answer
-- {status: "committed", added, changed, removed, rows}. The caller holds the dataset's lock.
create or replace function private.finish_import(dataset private.datasets, import_id uuid, batches integer)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  import private.imports := private.resume_import(dataset, import_id);
begin
  if import.status = 'running' then
    perform private.refuse(409, format(
      'The import has %s of its %s batches, so it cannot finish.', count(*), batches
    ))
    from private.import_steps as step where step.import_id = import.id and number >= 0
    having count(*) is distinct from batches;
    if import.keyed_to is not null then
      perform private.refuse(409, 'The import has not finished beginning.');
    end if;

    if private.stage_deferred(import) then
      return '{"status": "running", "progress": 0}';
    end if;
    if import.mode not in ('append', 'merge') and import.swept_to is not null then
      import := private.sweep(import);
      if import.swept_to is not null then
        return jsonb_build_object(
          'status', 'running', 'progress', import.swept_to::float8 / import.last_record_id_before
        );
      end if;
    end if;
    perform private.check_counts_shown(import);
    if not private.settle_overlaps(import) then
      return '{"status": "running", "progress": 1}';
    end if;
    import := private.commit_import(dataset, private.resume_import(dataset, import_id));
  end if;

  return jsonb_build_object(
    'status', 'committed',
    'added', import.added, 'changed', import.changed, 'removed', import.removed, 'rows', import.row_count
  );
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

create type private.record_patch as (record_id bigint, line text, weight integer);

create function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  brings_key boolean := private.brings_key(import);
  patches private.record_patch[];
  unchanged bigint[];
  unmatched text;
  first_match jsonb;
  last_match bigint;
begin
  with paired as materialized (
    -- Most rows of a file that is sent again are the same to the letter.
    select place, line, record_id, line = cells_json as is_same, private.weight_of(cells_json) as weight
    from private.keyed_lines(lines, import.columns, import.key_columns) as incoming (line, place, wanted)
    left join lateral (
      select * from private.record_with_key(dataset.id, dataset.generation, wanted) where not brings_key
      union all
      select * from private.staged_with_key(dataset.id, import.generation, wanted) where brings_key
    ) as stored on true
  ), noted as (
    insert into private.import_matches select import.id, record_id from paired where record_id is not null
  )
  select
    array(select (record_id, line, weight)::private.record_patch from paired where not is_same),
    array(select record_id from paired where is_same),
    (select string_agg(line, e'\n' order by place) from paired where record_id is null),
    (select line::jsonb from paired where record_id is not null order by place limit 1),
    (select max(record_id) from paired)
  into patches, unchanged, unmatched, first_match, last_match;

  if import.mode = 'append' and first_match is not null then
    perform private.refuse(409, format(
      'The dataset already has a row with the key %s. Merge to update it.',
      private.describe_key(first_match, import.key_columns)
    ));
  end if;
  -- Among the staged records are those that earlier batches added.
  if brings_key and last_match > import.last_record_id_before then
    perform private.refuse_repeated_key(import);
  end if;
  perform private.renew_records(dataset, unchanged);
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, unmatched);
end $$;

-- A rewrite's rows carry the converted cells of the records that they name.
create function private.stage_by_id(dataset private.datasets, import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[] := array(
    select (record_id, patch - 'id', private.weight_of(cells_json))::private.record_patch
    from jsonb_array_elements(private.row_list(lines)) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, (patch ->> 'id')::bigint)
  );
begin
  insert into private.import_matches select import.id, record_id from unnest(patches);
  return private.stage_or_defer(import, patches);
end $$;

create function private.running_imports() returns setof uuid language sql stable set search_path = ''
begin atomic
  select id from private.imports where status = 'running';
end;

-- The notes that imports keep on single records, once they have ended.
create function private.clear_import_notes() returns boolean language plpgsql set search_path = '' as $$
declare
  has_more boolean;
begin
  delete from private.import_matches where ctid = any (array(
    select ctid from private.import_matches where import_id not in (select private.running_imports()) limit 50000
  ));
  has_more := found;

  delete from private.import_patches where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(line)))])
    from (
      select ctid, line from private.import_patches
      where import_id not in (select private.running_imports()) limit private.step_rows()
    ) as patches
  ));
  has_more := has_more or found;

  delete from private.import_overlaps where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of('') + pg_column_size(patch)))])
    from (
      select ctid, patch from private.import_overlaps
      where import_id not in (select private.running_imports()) limit private.step_rows()
    ) as written
  ));
  return has_more or found;
end $$;

-- Removes the versions that only an expired restore point needed: they were born after the kept
-- generation before it, and died no later than the one after it. What a reader holds is kept too.
create or replace function private.prune_generations() returns boolean language plpgsql set search_path = '' as $$
declare
  expired private.imports;
  kept_before integer;
  kept_after integer;
begin
  select * into expired from private.imports
  where restore_point = 'expired' and coalesce(generation <= private.oldest_held_generation(dataset_id), true)
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  -- The latest import's restore point is always kept, so there is one after.
  select
    coalesce(max(generation - 1) filter (where generation < expired.generation), -1),
    least(
      min(generation - 1) filter (where generation > expired.generation),
      private.oldest_held_generation(expired.dataset_id)
    )
  into kept_before, kept_after
  from private.imports
  where workspace_id = expired.workspace_id and dataset_id = expired.dataset_id and restore_point = 'kept';

  delete from private.record_versions where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(cells_json)))])
    from (
      select ctid, cells_json from private.record_versions
      where dataset_id = expired.dataset_id and died between expired.generation and kept_after
        and born > kept_before
      order by died, born limit private.step_rows()
    ) as versions
  ));
  if not found then
    update private.imports set restore_point = null where id = expired.id;
  end if;
  return true;
end $$;

-- A dataset's history lists people's last 30 imports and feeds' last 30, and any that can be
-- restored. One that failed stays for a day. A feed's that changed nothing stays only while the feed
-- may ask again how it ended.
create or replace function private.prune_import_history() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.imports where id in (
    select id from (
      select imports.id, status, ended_at, restore_point, is_idle_feed, row_number() over (
        partition by dataset_id, status, feed_key_id is null, is_idle_feed order by ended_at desc
      ) as nth
      from private.imports
      join private.datasets on datasets.id = dataset_id
      cross join lateral (select feed_key_id is not null and imports.generation is null) as kind (is_idle_feed)
      where imports.id is distinct from datasets.import_id
    ) as ended
    where restore_point is null and case
      when status <> 'committed' then ended_at < now() - interval '1 day'
      when is_idle_feed then ended_at < now() - interval '5 minutes'
      else nth > 30
    end
    limit 20
  );
  return found;
end $$;

create function private.changes_anything(import private.imports, dataset private.datasets)
returns boolean language sql stable set search_path = '' as $$
  select dataset.is_draft
    or (import.columns, import.key_columns) <> (import.columns_before, import.key_columns_before)
    or exists (select from private.import_steps where import_id = import.id and record_ids <> '{}');
$$;

-- A column that a restore takes away was not deleted by anyone: the next file may bring it again.
create function private.former_names_after(dataset private.datasets, import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select former from jsonb_array_elements(private.former_names(dataset, import.columns)) as former
    where import.mode <> 'restore' or former ->> 'id' not in (
      select id from private.column_list(dataset.columns) except select id from private.column_list(import.columns)
    )
  ));
$$;

-- An import that changes nothing makes no generation, and so uses up no restore point.
create function private.commit_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  is_change boolean := private.changes_anything(import, dataset);
  settled bigint[];
  expired uuid[] := '{}';
begin
  update private.datasets set
    generation = case when is_change then import.generation else generation end,
    columns = import.columns,
    former_names = private.former_names_after(dataset, import),
    key_columns = import.key_columns,
    row_count = row_count + import.added - import.removed,
    import_id = null,
    is_draft = false,
    updated_at = clock_timestamp(),
    delivered_at = case when private.is_delivery(import) then now() else delivered_at end
  where id = dataset.id
  returning * into dataset;
  perform private.check_row_limit(dataset.row_count);

  delete from private.import_steps where import_id = import.id and kind = 'keys';
  settled := array(select unnest(record_ids) from private.import_steps where import_id = import.id and kind = 'overlaps');
  perform private.publish_dataset(dataset.id, case when is_change then private.import_change(import, settled) else '{}' end);
  delete from private.import_steps where import_id = import.id;

  if is_change then
    expired := private.keep_restore_point(import);
  end if;
  update private.imports set
    status = 'committed',
    generation = case when is_change then generation end,
    ended_at = dataset.updated_at,
    row_count = dataset.row_count
  where id = import.id
  returning * into import;
  perform private.announce(import.workspace_id, private.entities('imports', variadic import.id || expired));
  return import;
end $$;

create or replace view public.imports with (security_invoker) as
select
  id, workspace_id, dataset_id, mode::text, status, source, settings, actor_id, actor_name, generation,
  added, changed, removed, row_count, started_at, ended_at,
  restore_point is not distinct from 'kept' as is_restorable, feed_key_id is not null as is_from_feed
from private.imports;

-- Removes the versions that an import has written of some records.
create function private.unstage_records(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
begin
  delete from private.record_versions where ctid = any (array(
    select address from private.versions_of(dataset.id, ids) where born > dataset.generation
  ));
end $$;

-- Undoes one step of the stopped import that holds the dataset. Returns whether the dataset is free.
create or replace function private.clear_stopped_import(dataset private.datasets)
returns boolean language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  touched bigint[];
begin
  delete from private.import_steps
  where import_id = dataset.import_id
    and number = (select min(number) from private.import_steps where import_id = dataset.import_id)
  returning record_ids into touched;

  perform private.unstage_records(dataset, touched);
  update private.record_versions set died = null where ctid = any (array(
    select address from private.versions_of(dataset.id, touched) where died > dataset.generation
  ));

  if exists (select from private.import_steps where import_id = dataset.import_id) then
    return false;
  end if;
  update private.datasets set import_id = null where id = dataset.id;
  return true;
end $$;

-- Whether it matches rows by a key that the present records must first be given.
create function private.brings_key(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode in ('merge', 'mirror') and not private.keeps_key(import);
$$;

create or replace function private.check_import_plan(import private.imports, dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
begin
  if not array(select id from private.column_list(import.columns)) @> import.key_columns then
    perform private.refuse(409, 'A column of the key cannot be removed. Change the key first.');
  end if;
  if import.mode in ('merge', 'mirror') and import.key_columns = '{}' then
    perform private.refuse(422, format(
      '"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name
    ));
  end if;
  if import.mode in ('append', 'merge', 'mirror') and dataset.row_count > 0 and (
    import.mode = 'append' and not private.keeps_key(import)
    or private.retyped_columns(import.columns_before, import.columns) <> '{}'
  ) then
    perform private.refuse(409, format(
      'The key or a column''s type differs from that of "%s". Change it there first, or replace the data.',
      dataset.name
    ));
  end if;
end $$;

create function private.open_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
begin
  insert into private.imports (
    id, workspace_id, dataset_id, mode, source, settings, actor_id, actor_name, feed_key_id, generation,
    restores_generation, columns, key_columns, columns_before, key_columns_before, last_record_id_before, shown
  ) values (
    import.id, dataset.workspace_id, dataset.id, import.mode, left(import.source, 300), import.settings,
    import.actor_id, import.actor_name, import.feed_key_id, dataset.generation + 1,
    import.restores_generation, import.columns, import.key_columns,
    dataset.columns, dataset.key_columns, dataset.last_record_id, private.checked_preview(dataset, import.shown)
  ) returning * into import;
  perform private.check_import_plan(import, dataset);

  update private.imports set
    last_record_id_before = private.spare_unseen_records(dataset, import),
    keyed_to = case when private.brings_key(import) then 0 end
  where id = import.id
  returning * into import;
  update private.datasets set import_id = import.id where id = dataset.id;
  perform private.list_import(import);
  return import;
end $$;

-- Starts an import, given its id, mode, source, actor, columns and key. Answers {status: "running",
-- columns}, or "waiting" (for another import), "clearing" (a stopped one) or "keying" (the present
-- records), and then the caller asks again. The caller holds the dataset's lock.
create or replace function private.begin_import(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
begin
  if exists (select from private.imports where id = import.id and dataset_id = dataset.id) then
    import := private.resume_import(dataset, import.id);
  elsif private.is_importing(dataset) then
    return '{"status": "waiting"}';
  elsif dataset.import_id is not null and not private.clear_stopped_import(dataset) then
    return '{"status": "clearing"}';
  else
    import := private.open_import(dataset, import);
  end if;

  if import.keyed_to is not null then
    import := private.give_keys(import);
  end if;
  return case
    when import.keyed_to is null then jsonb_build_object('status', 'running', 'columns', import.columns)
    else '{"status": "keying"}'
  end;
end $$;

-- Takes back what the import had planned for records that are about to be removed.
create or replace function private.withdraw_from_import(dataset private.datasets, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  import private.imports;
  claimed bigint[] := array(
    select distinct record_id from private.versions_of(dataset.id, ids) where died > dataset.generation
  );
begin
  if claimed = '{}' then
    return;
  end if;
  select * into import from private.imports where id = dataset.import_id;
  perform private.add_counts(
    import,
    changed => -count(*) filter (where staged.cells_json <> present.cells_json),
    removed => -count(*) filter (where staged.born is null)
  )
  from unnest(claimed) as id
  cross join private.record_with_id(dataset.id, dataset.generation, id) as present
  left join private.record_with_id(dataset.id, import.generation, id) as staged on true;
  perform private.unstage_records(dataset, claimed);
end $$;

create type private.staged_record as (
  record_id bigint, key text, cells_json text, hand_edits jsonb, written_at timestamptz
);

-- Puts some records' overlaps on top of what the import has staged, and returns the ids that this
-- touched. Where one now has the key of a row that the import brought, its twin, the two become one.
create function private.replay_overlaps(import private.imports, ids bigint[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  keeps_key boolean := private.keeps_key(import);
  retyped jsonb := private.columns_retyped_by(import);
  retyped_ids text[] := array(select id from private.column_list(retyped));
  successors private.staged_record[];
  twins bigint[];
  older_twins bigint;
begin
  select
    array_agg((
      id, new_key, merged, coalesce(present.hand_edits, survivor.hand_edits), present.written_at
    )::private.staged_record),
    array_agg(twin.record_id) filter (where twin.record_id is not null),
    count(*) filter (where twin.is_older)
  into successors, twins, older_twins
  from unnest(ids) as id
  cross join lateral (
    select case when patch ?| retyped_ids then patch - retyped_ids || private.conform_cells(patch, retyped) else patch end
    from private.import_overlaps where import_id = import.id and record_id = id offset 0
  ) as written (patch)
  cross join private.record_with_id(import.dataset_id, import.generation - 1, id) as present
  cross join private.record_with_id(import.dataset_id, import.generation, id) as survivor
  cross join lateral (select survivor.cells_json::jsonb offset 0) as parsed (cells)
  cross join lateral (select private.key_of(cells || patch, import.key_columns) offset 0) as keyed (new_key)
  left join lateral (
    select brought.record_id, brought.cells_json, older.born is not null as is_older
    from private.staged_with_key(import.dataset_id, import.generation, new_key) as brought
    left join private.record_with_id(import.dataset_id, import.generation - 1, brought.record_id) as older on true
    -- Two records that only a new key makes alike are a repeat, which is refused.
    where (keeps_key or older.born is null) and not exists (
      select from private.import_overlaps where import_id = import.id and record_id = brought.record_id
    )
  ) as twin on true
  cross join lateral jsonb_strip_nulls(cells || coalesce(twin.cells_json, '{}')::jsonb || patch) as merged
  where twin.record_id is not null or (merged, new_key) is distinct from (cells, survivor.key);

  twins := coalesce(twins, '{}');
  perform private.add_counts(import, older_twins - cardinality(twins), -older_twins, older_twins);
  return private.stage_versions(import, coalesce(successors, '{}'), twins);
end $$;

-- Replays a step's worth of the overlaps, and returns whether that was all of them.
create function private.settle_overlaps(import private.imports)
returns boolean language plpgsql set search_path = '' as $$
declare
  extra integer := private.conversion_weight(private.columns_retyped_by(import));
  ids bigint[];
  removed bigint[];
begin
  select (array_agg(record_id))[:private.step_length(array_agg(weight))] into ids
  from (
    -- Each is read in both generations.
    select overlap.record_id, 2 * private.weight_of(cells_json) + extra
    from private.import_overlaps as overlap
    left join private.record_with_id(import.dataset_id, import.generation - 1, overlap.record_id) on true
    where import_id = import.id order by overlap.record_id limit private.step_rows()
  ) as waiting (record_id, weight);
  if ids is null then
    return true;
  end if;

  removed := array(
    select id from unnest(ids) as id
    where not exists (select from private.record_with_id(import.dataset_id, import.generation, id))
  );
  perform private.check_nothing_unseen(import, removed);
  perform private.add_step(import, private.replay_overlaps(import, ids), 'overlaps');
  delete from private.import_overlaps where import_id = import.id and record_id <= ids[cardinality(ids)];
  return not exists (select from private.import_overlaps where import_id = import.id);
end $$;

-- What a record's cells become with a line, once they have lost `cleared`; null if they stay as
-- they are. A replace keeps none of them.
create function private.changed_cells(stored_json text, line text, mode private.import_mode, cleared text[])
returns jsonb language plpgsql immutable set search_path = '' as $$
declare
  stored jsonb := case when cleared = '{}' then stored_json::jsonb else stored_json::jsonb - cleared end;
  merged jsonb := jsonb_strip_nulls(case when mode = 'replace' then line::jsonb else stored || line::jsonb end);
begin
  return case when mode = 'rewrite' or merged <> stored then merged end;
end $$;

create function private.stage_patches(import private.imports, patches private.record_patch[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(import.dataset_id);
  is_rekeyed boolean := not private.keeps_key(import);
  cleared text[] := case import.mode
    when 'rewrite' then private.retyped_columns(import.columns_before, import.columns)
    -- Records still hold the cells of deleted columns, and losing those is no change.
    when 'replace' then array(
      select 'c' || generate_series(1, dataset.last_column_number)
      except select id from private.column_list(import.columns)
    )
    else '{}'
  end;
  successors private.staged_record[];
  unchanged bigint[];
begin
  with patched as materialized (
    select stored.*, private.changed_cells(cells_json, line, import.mode, cleared) as cells
    from unnest(patches) as patch
    cross join private.record_with_id(dataset.id, dataset.generation, patch.record_id) as stored
  )
  select
    array(
      select (
        record_id,
        case when is_rekeyed then private.key_of(cells, import.key_columns) else key end,
        cells, hand_edits,
        -- A change of type makes no row younger.
        case when import.mode = 'rewrite' then written_at else now() end
      )::private.staged_record
      from patched where cells is not null
    ),
    array(select record_id from patched where cells is null)
  into successors, unchanged;
  perform private.renew_records(dataset, unchanged);
  return private.stage_changes(import, successors);
end $$;

create function private.stage_or_defer(import private.imports, patches private.record_patch[])
returns bigint[] language plpgsql set search_path = '' as $$
declare
  step integer := private.step_length(array(select weight from unnest(patches)));
begin
  insert into private.import_patches (import_id, record_id, line, weight)
  select import.id, record_id, line, weight from unnest(patches[step + 1:]);
  return private.stage_patches(import, patches[:step]);
end $$;

-- Stages a step's worth of the patches that wait, and returns whether there were any.
create function private.stage_deferred(import private.imports)
returns boolean language plpgsql set search_path = '' as $$
declare
  patches private.record_patch[];
begin
  select (array_agg(patch))[:private.step_length(array_agg((patch).weight))] into patches
  from (
    select (record_id, line, weight)::private.record_patch from private.import_patches
    where import_id = import.id order by record_id limit private.step_rows()
  ) as waiting (patch);
  if patches is null then
    return false;
  end if;

  delete from private.import_patches
  where import_id = import.id and record_id <= (patches[cardinality(patches)]).record_id;
  perform private.add_step(import, private.stage_patches(import, patches));
  return true;
end $$;

create function private.refuse_unseen(dataset uuid) returns void language sql set search_path = '' as $$
  select private.refuse(412, format(
    '"%s" has changed since the preview. Check what would happen now, and confirm again.', name
  ))
  from private.datasets where id = dataset;
$$;

-- Checks what can be checked at the start, and returns what is left to check.
create function private.checked_preview(dataset private.datasets, shown jsonb)
returns jsonb language plpgsql set search_path = '' as $$
begin
  if shown is null then
    return null;
  end if;
  if not shown ?& '{updated_at, generation, columns, key_columns, last_id}' then
    perform private.refuse(400, 'A preview must give updated_at, generation, columns, key_columns and last_id.');
  end if;
  if (shown -> 'columns', shown -> 'key_columns') <> (dataset.columns, to_jsonb(dataset.key_columns)) then
    perform private.refuse_unseen(dataset.id);
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'updated_at', (shown ->> 'updated_at')::timestamptz,
    'generation', (shown ->> 'generation')::integer,
    'last_id', (shown ->> 'last_id')::bigint,
    -- With no write since, the counts were made from these very rows.
    'counts', case when dataset.updated_at > (shown ->> 'updated_at')::timestamptz then shown -> 'counts' end
  ));
end $$;

-- Rows that were added since the preview stay, as if they had come while the import ran. Returns
-- the last id that the import may take as its own to remove.
create function private.spare_unseen_records(dataset private.datasets, import private.imports)
returns bigint language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  last_seen bigint := least((import.shown ->> 'last_id')::bigint, dataset.last_record_id);
begin
  -- Another import's rows, or more than a step's worth, call for a new preview instead.
  if (import.shown ->> 'generation')::integer is distinct from dataset.generation
    or private.stretch_end(dataset.id, array[dataset.generation], last_seen) is not null
  then
    return dataset.last_record_id;
  end if;
  insert into private.import_overlaps (import_id, record_id, patch)
  select import.id, record_id, cells_json::jsonb
  from private.records_in(dataset.id, dataset.generation) where record_id > last_seen;
  return last_seen;
end $$;

-- The columns in which a version holds what someone typed, and its successor, if it has one, does not.
create function private.typed_cells_lost(cells jsonb, hand_edits jsonb, successor jsonb)
returns text[] language sql immutable set search_path = ''
return array(
  select key from jsonb_each(hand_edits)
  where value = coalesce(cells -> key, 'null') and value <> coalesce(successor -> key, 'null')
);

-- Refuses if, among some records that it has staged, an import takes away what was typed or
-- imported after its preview.
create function private.check_nothing_unseen(import private.imports, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  shown_at timestamptz := import.shown ->> 'updated_at';
  shown_generation integer := import.shown ->> 'generation';
begin
  if not exists (select from private.datasets where id = import.dataset_id and updated_at > shown_at) then
    return;
  end if;
  perform private.refuse_unseen(import.dataset_id)
  from unnest(ids) as id
  cross join private.record_with_id(import.dataset_id, import.generation - 1, id) as present
  left join private.record_with_id(import.dataset_id, import.generation, id) as staged on true
  where case
    when present.born > shown_generation then true
    when present.hand_edits is null or present.written_at <= shown_at then false
    when staged.born is null then true
    -- What was typed while the import ran goes back on top of it.
    else not coalesce((
      select patch from private.import_overlaps where import_id = import.id and record_id = id
    ), '{}') ?& private.typed_cells_lost(present.cells_json::jsonb, present.hand_edits, staged.cells_json::jsonb)
  end;
end $$;

-- Call it once all is staged, and before the overlaps go: each of those may count as a change.
create function private.check_counts_shown(import private.imports)
returns void language plpgsql set search_path = '' as $$
declare
  promised private.imports := jsonb_populate_record(null::private.imports, import.shown -> 'counts');
begin
  if import.shown ? 'counts' then
    perform private.refuse_unseen(import.dataset_id)
    where import.added > promised.added or import.removed > promised.removed
      or import.changed > promised.changed + (select count(*) from private.import_overlaps where import_id = import.id);
    update private.imports set shown = shown - 'counts' where id = import.id;
  end if;
end $$;

create function private.columns_by_id(columns jsonb)
returns table (id text, definition jsonb) language sql immutable set search_path = ''
begin atomic
  select item ->> 'id', item from jsonb_array_elements(columns) as item;
end;

-- Takes out of `columns` those that an import added, and takes back what it changed and still stands.
-- A format goes back with its type.
create function private.without_import(columns jsonb, import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select (
      select jsonb_strip_nulls(jsonb_object_agg(property, case
        when present.definition -> property is not distinct from after.definition -> property
          and before.id is not null
          or property = 'format' and before.definition -> 'type' <> after.definition -> 'type'
          then before.definition -> property
        else present.definition -> property
      end))
      from jsonb_object_keys(present.definition || coalesce(before.definition, '{}')) as property
    )
    from private.columns_by_id(columns) as present
    left join private.columns_by_id(import.columns) as after using (id)
    left join private.columns_by_id(import.columns_before) as before using (id)
    where after.id is null or before.id is not null
  ));
$$;

create function private.reads_any(formula text, ids text[])
returns boolean language sql immutable set search_path = ''
return exists (
  select from regexp_matches(formula, '"[^"]*"|''[^'']*''|\[([^]]*)\]', 'g') as part where part[1] = any (ids)
);

-- Of two columns with one name, that which has it now keeps it, and the other gets a number.
create function private.with_unique_names(columns jsonb, present jsonb)
returns jsonb language plpgsql immutable set search_path = '' as $$
begin
  while exists (select from private.column_list(columns) group by name having count(*) > 1) loop
    select jsonb_agg(case
      when nth = 1 then definition else definition || jsonb_build_object('name', format('%s (%s)', name, nth))
    end order by place) into columns
    from (
      select definition, listed.name, listed.place, row_number() over (
        partition by listed.name order by listed.name is distinct from holder.name, listed.place
      ) as nth
      from private.column_list(columns) as listed
      join private.columns_by_id(columns) using (id)
      left join private.column_list(present) as holder using (id)
    ) as ranked;
  end loop;
  return columns;
end $$;

create function private.restored_columns(dataset private.datasets, undone private.imports)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  restored jsonb := dataset.columns;
  before_round jsonb;
  gone text[];
  import private.imports;
begin
  for import in
    select * from private.imports
    where workspace_id = dataset.workspace_id and dataset_id = dataset.id and status = 'committed'
      and generation >= undone.generation and columns <> columns_before
    order by generation desc
  loop
    restored := private.without_import(restored, import);
  end loop;

  -- A formula goes with a column that it reads, and may take others with it in the next round.
  while before_round is distinct from restored loop
    before_round := restored;
    gone := array(
      select id from private.column_list(dataset.columns)
      except select id from private.column_list(restored || undone.columns_before)
    );
    restored := to_jsonb(array(
      select case
        when past.id is null then kept.definition
        when kept.id is null then past.definition
        -- The cells that come back are of the past type, and a past formula has all that it reads.
        when not (kept.definition ? 'formula' and past.definition ? 'formula')
          and (kept.definition -> 'type', kept.definition ? 'formula')
            <> (past.definition -> 'type', past.definition ? 'formula')
          or private.reads_any(kept.definition ->> 'formula', gone)
          then past.definition || jsonb_build_object('name', kept.definition -> 'name')
        else kept.definition
      end
      from private.columns_by_id(restored) as kept
      full join private.columns_by_id(undone.columns_before) as past using (id)
      where past.id is not null or not private.reads_any(kept.definition ->> 'formula', gone)
      -- Ids are given in order.
      order by substr(id, 2)::integer
    ));
  end loop;

  restored := private.with_unique_names(restored, dataset.columns);
  perform private.check_column_set(restored);
  return restored;
end $$;

-- Keeps an import's restore point as it commits. The last five can be restored, and then that
-- restore undone. People and feeds have six each, so that a busy feed cannot push out a person's.
-- Returns the imports whose point has expired.
create function private.keep_restore_point(import private.imports)
returns uuid[] language sql set search_path = '' as $$
  update private.imports set restore_point = 'kept' where id = import.id;
  with expired as (
    update private.imports set restore_point = 'expired' where id in (
      select id from private.imports
      where workspace_id = import.workspace_id and dataset_id = import.dataset_id and restore_point = 'kept'
        and (feed_key_id is null) = (import.feed_key_id is null)
      order by generation desc offset 6
    )
    returning id
  )
  select array(table expired);
$$;

-- The records of a stretch that differ between two generations, in their cells or only in their key.
-- One side is null for a record that only the other has.
create function private.differences(dataset uuid, earlier integer, later integer, after bigint, up_to bigint)
returns table (record_id bigint, past private.record_versions, present private.record_versions, in_cells boolean)
language sql stable set search_path = '' as $$
  select record_id, past.version, present.version, in_cells
  from (
    select record_id, version from private.records_in(dataset, earlier) as version
    where record_id > after and record_id <= up_to and not private.lives_in(later, born, died)
  ) as past
  full join (
    select record_id, version from private.records_in(dataset, later) as version
    where record_id > after and record_id <= up_to and not private.lives_in(earlier, born, died)
  ) as present using (record_id)
  cross join lateral (
    select (past.version).cells_json::jsonb is distinct from (present.version).cells_json::jsonb offset 0
  ) as compared (in_cells)
  where in_cells or (past.version).key is distinct from (present.version).key;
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

  plan.mode := 'restore';
  plan.source := undone.source;
  plan.restores_generation := undone.generation - 1;
  plan.columns := private.restored_columns(dataset, undone);
  plan.key_columns := undone.key_columns_before;
  return plan;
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
-- null after the last stretch. The first answer also has the `columns` and `key_columns` to come.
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
    'shown', jsonb_build_object(
      'updated_at', target.updated_at, 'generation', target.generation, 'last_id', target.last_record_id,
      'columns', target.columns, 'key_columns', target.key_columns
    ),
    'next', up_to
  ) || (
    with differing as materialized (
      select (past).cells_json as was, (present).cells_json as now, (present).hand_edits, record_id
      from private.differences(
        dataset, plan.restores_generation, target.generation, after, coalesce(up_to, target.last_record_id)
      )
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

-- `successors` take the place of their records' versions, present or staged, and `removals` end
-- theirs. Returns the ids of both.
create function private.stage_versions(
  import private.imports, successors private.staged_record[], removals bigint[] default '{}'
) returns bigint[] language plpgsql set search_path = '' as $$
declare
  touched bigint[] := array(select record_id from unnest(successors)) || removals;
  staging private.datasets := private.lock_dataset(import.dataset_id);
begin
  staging.generation := import.generation;
  perform private.retire_records(staging, touched);
  insert into private.record_versions (dataset_id, record_id, born, key, cells_json, hand_edits, written_at, dated)
  select
    staging.id, record_id, staging.generation, key, cells_json, hand_edits, written_at,
    private.date_of(staging, cells_json, written_at)
  from unnest(successors);
  return touched;
end $$;

create function private.add_counts(
  import private.imports, added bigint default 0, changed bigint default 0, removed bigint default 0
) returns void language sql set search_path = '' as $$
  update private.imports set
    added = imports.added + add_counts.added,
    changed = greatest(imports.changed + add_counts.changed, 0),
    removed = imports.removed + add_counts.removed
  where id = import.id;
$$;

-- Stages what the import itself does to older records, of which `returned` are not in the dataset.
create function private.stage_changes(
  import private.imports, successors private.staged_record[], removals bigint[] default '{}',
  returned bigint default 0
) returns bigint[] language plpgsql set search_path = '' as $$
declare
  touched bigint[] := private.stage_versions(import, successors, removals);
begin
  perform private.check_nothing_unseen(import, touched);
  perform private.add_counts(import, returned, cardinality(successors) - returned, cardinality(removals));
  return touched;
end $$;

create or replace function private.stage_new_records(import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(import.dataset_id);
  row_total integer;
begin
  insert into private.record_versions (dataset_id, record_id, born, key, cells_json, written_at, dated)
  select
    dataset.id, dataset.last_record_id + place, import.generation, key, private.without_blanks(line),
    now(), private.date_of(dataset, line, now())
  from private.keyed_lines(lines, import.columns, import.key_columns);
  get diagnostics row_total = row_count;

  update private.datasets set last_record_id = last_record_id + row_total where id = dataset.id;
  perform private.add_counts(import, added => row_total);
  return array(select generate_series(dataset.last_record_id + 1, dataset.last_record_id + row_total));
end $$;

-- The record that an import has staged under a key. Not private.record_with_key: those that it has
-- not staged may have the same key, or keys of another kind.
create function private.staged_with_key(dataset uuid, generation integer, wanted text)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where uuid_send(dataset_id) = uuid_send(dataset) and key = wanted collate "C" and born = generation
  limit 1;
$$;

-- Notes a step that is no batch.
create function private.add_step(import private.imports, touched bigint[], kind text default 'rows')
returns void language sql set search_path = '' as $$
  insert into private.import_steps (import_id, number, record_ids, kind)
  select import.id, least(min(number), 0) - 1, touched, add_step.kind
  from private.import_steps where import_id = import.id;
$$;

-- Stages the next stretch of records under the import's key, so that its rows can match them. The
-- key thus commits, and is restored, with the import.
create function private.give_keys(import private.imports)
returns private.imports language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  up_to bigint := least(
    private.stretch_end(import.dataset_id, array[import.generation - 1], import.keyed_to),
    import.last_record_id_before
  );
begin
  perform private.add_step(import, private.stage_versions(import, array(
    select (
      record_id, private.key_of(cells, import.key_columns), cells_json, hand_edits, written_at
    )::private.staged_record
    from private.records_in(import.dataset_id, import.generation - 1)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    where record_id > import.keyed_to and record_id <= up_to
  )), 'keys');

  update private.imports set keyed_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

create or replace function private.sweep_removals(import private.imports, up_to bigint)
returns bigint[] language sql volatile set search_path = '' as $$
  select private.stage_changes(
    import, '{}', array(select record_id from private.unmatched_records(import, up_to))
  );
$$;

-- The columns that an import gives another type, as it leaves them.
create function private.columns_retyped_by(import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select item from jsonb_array_elements(import.columns) as item
    where item ->> 'id' in (select unnest(private.retyped_columns(import.columns_before, import.columns)))
  ));
$$;

-- Converting a cell in SQL takes as long as rewriting this many bytes.
create function private.conversion_weight(retyped jsonb) returns integer language sql immutable set search_path = ''
return 500 * jsonb_array_length(retyped);

create or replace function private.sweep_rewrites(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retyped jsonb := private.columns_retyped_by(import);
  ids text[] := array(select id from private.column_list(retyped));
  rekeyed boolean := not private.keeps_key(import);
begin
  return private.stage_changes(import, array(
    select (
      record_id, private.key_of(conformed, import.key_columns), conformed, hand_edits, written_at
    )::private.staged_record
    from private.unmatched_records(import, up_to)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    cross join lateral jsonb_strip_nulls(
      case when cells ?| ids then cells - ids || private.conform_cells(cells, retyped) else cells end
    ) as conformed
    where rekeyed or cells ?| ids
  ));
end $$;

create or replace function private.sweep_restores(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  successors private.staged_record[];
  rekeyed private.staged_record[];
  removals bigint[];
  returned bigint;
begin
  select
    array_agg(version) filter (where in_cells and (past).born is not null),
    array_agg(version) filter (where not in_cells),
    array_agg(record_id) filter (where (past).born is null),
    count(*) filter (where (present).born is null)
  into successors, rekeyed, removals, returned
  from private.differences(
    import.dataset_id, import.restores_generation, import.generation - 1, import.swept_to, up_to
  )
  cross join lateral (
    select (record_id, (past).key, (past).cells_json, (past).hand_edits, (past).written_at)::private.staged_record
  ) as restored (version);

  perform private.add_step(import, private.stage_versions(import, coalesce(rekeyed, '{}')), 'keys');
  return private.stage_changes(import, coalesce(successors, '{}'), coalesce(removals, '{}'), returned);
end $$;

-- Does the next stretch of what is left after the batches.
create or replace function private.sweep(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  up_to bigint := least(import.last_record_id_before, private.stretch_end(
    import.dataset_id, array[import.generation - 1, import.restores_generation], import.swept_to,
    case when import.mode = 'rewrite' then private.conversion_weight(private.columns_retyped_by(import)) else 0 end
  ));
begin
  perform private.add_step(import, case import.mode
    when 'rewrite' then private.sweep_rewrites(import, up_to)
    when 'restore' then private.sweep_restores(import, up_to)
    else private.sweep_removals(import, up_to)
  end);
  update private.imports set swept_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
end $$;

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails or
-- runs out of time is undone and named in "failures", and the others' work stands.
create or replace function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_notes,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.prune_shares,
    private.forget_runners,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards,
    private.orphaned_objects
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  files jsonb := '[]';
  failures text[] := '{}';
begin
  delete from private.slow_chores where rests_until < now();
  foreach chore in array chores loop
    continue when exists (select from private.slow_chores where name = chore::text);
    begin
      if chore = 'private.orphaned_objects'::regproc then
        files := private.orphaned_objects();
      else
        execute format('select %s()', chore) into has_more;
        more := more or has_more;
      end if;
    exception
      -- The timeout strikes only once, so the chores that are left wait for a call with a new one.
      when query_canceled then
        failures := failures || format('%s: %s', chore, sqlerrm);
        insert into private.slow_chores (name, rests_until)
        values (chore::text, clock_timestamp() + interval '45 seconds') on conflict do nothing;
        more := true;
        exit;
      when others then
        failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', files, 'failures', failures);
end $$;

-- The most rows that a step can hold, by which a query stops early.
create function private.step_rows() returns integer language sql immutable set search_path = ''
return private.step_weight() / private.weight_of('');

-- How many of some items, taken in order, make one step.
create function private.step_length(weights integer[], room integer default private.step_weight())
returns integer language sql immutable set search_path = ''
return (
  select count(*)
  from (select sum(weight) over (rows unbounded preceding) - weight from unnest(weights) as weight) as item (taken)
  where taken < room
);

-- A busy feed always leaves something to remove, so only a full step means more.
create or replace function private.prune_changes() returns boolean language plpgsql set search_path = '' as $$
declare
  addresses tid[];
  step integer;
begin
  -- Not at once, since a request that found a hold in force may still be renewing it.
  delete from private.holds where ends_at < now() - interval '10 seconds';

  select array_agg(ctid), private.step_length(array_agg(private.weight_of('') + bytes)) into addresses, step
  from (
    select oldest.ctid, bytes
    from private.streams
    cross join lateral (
      select ctid, pg_column_size(change) as bytes, private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 5000
    ) as oldest
    where oldest.is_outdated and (
      -- Most streams have nothing to prune, which their first change shows.
      select private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 1
    )
    limit 5000
  ) as outdated;
  delete from private.changes where ctid = any (addresses[:step]);
  return coalesce(step < cardinality(addresses), false) or step = 5000;
end $$;

grant execute on function public.begin_import to authenticated;
grant execute on function public.begin_restore to authenticated;
grant execute on function public.preview_restore to authenticated;
grant execute on function public.preview_retention to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
update private.imports
set restore_point = case when imports.generation > datasets.generation - 6 then 'kept' else 'expired' end
from private.datasets where datasets.id = dataset_id and status = 'committed';

update private.datasets set is_ranked = false where keep_rows is not null;
delete from private.expiry_passes where true;

-- The history shows which columns have been renamed. It cannot tell one that was deleted from one
-- that a restore took away.
update private.datasets set former_names = to_jsonb(array(
  select distinct on (former.name) jsonb_build_object('id', former.id, 'name', former.name)
  from private.imports, private.column_list(imports.columns) as former
  where dataset_id = datasets.id and status = 'committed'
    and former.id in (select id from private.column_list(datasets.columns))
    and former.name not in (select name from private.column_list(datasets.columns))
  order by former.name, generation desc limit 500
)) where true;
-- End of the part by hand.
