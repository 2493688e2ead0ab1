-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.checked_preview;
drop function private.differences;
drop function private.feed_key_columns;
drop function private.give_keys;
drop function public.begin_feed_import;
drop function public.begin_import;
drop function public.create_feed_key;
drop function public.write_feed;

-- By hand: changes to existing tables and enums.
alter table private.datasets add part_column text, add parts jsonb not null default '{}';
alter table private.feed_keys add part text, add part_column text;
alter table private.imports
  add part_column text, add part_column_before text, add part text, add parts text[],
  add span_column text, add span_first text collate "C", add span_last text collate "C",
  add known_parts jsonb not null default '{}', add notice text;
-- End of the part by hand.

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names, part_column, parts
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
  perform private.check_part_column_stays(dataset, planned);
  if not array(select id from private.column_list(planned)) @> dataset.key_columns then
    perform private.refuse(409, 'That column is part of the key. Change the key first.');
  end if;
  update private.datasets set columns = planned, former_names = private.former_names(dataset, planned)
  where id = dataset.id;
  return private.publish_dataset(dataset.id, '{}', mutation) || jsonb_build_object('columns', planned);
end $$;

-- Publishes what private.write_records did, and returns {seq, added, changed, removed, rows}.
create or replace function private.publish_records(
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
create or replace function public.edit_records(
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

  change := private.write_records(target, rows, remove, by_hand);
  if target.part_column is not null and not by_hand then
    perform private.note_deliveries(
      target, private.parts_among(jsonb_path_query_array(change, '$.put[*][1]') || rows, target.part_column),
      (select name from private.profiles where id = auth.uid()), null
    );
  end if;
  return private.answer(
    mutation,
    private.publish_records(target, change, by_hand, mutation) || jsonb_build_object('ids', change -> 'added')
  );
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

create or replace function private.extend_dataset(dataset private.datasets, additions jsonb, key_names text[])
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

create function public.begin_feed_import(
  key text,
  import uuid,
  mode text,
  source text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  part_column text default null,
  part text default null,
  span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  plan private.imports;
begin
  if mode = 'rewrite' then
    perform private.refuse(400, 'The mode must be append, merge, mirror or replace.');
  end if;
  plan := private.plan_import(
    dataset, import, mode, source, private.column_additions(dataset, new_columns), null
  );
  plan := private.confine_import(
    dataset, plan, part_column, private.feed_part(feed_key, dataset, part_column, part), span
  );
  plan.key_columns := private.feed_key_columns(dataset, plan.columns, key_columns, plan.part_column);
  plan.actor_name := feed_key.label;
  plan.feed_key_id := feed_key.id;
  return private.begin_import(dataset, plan);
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
  if private.is_confined(import) then
    lines := private.confine_batch(import, lines);
  end if;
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

create or replace view public.feed_keys with (security_invoker) as
select id, dataset_id, label, hint, created_at, used_at, part from private.feed_keys;

-- Returns the key, which is not stored and so cannot be shown again.
create function public.create_feed_key(dataset uuid, label text default 'Feed', part text default null)
returns text language plpgsql security definer set search_path = '' as $$
declare
  key text := 'twk_' || private.new_secret();
  target private.datasets := private.edit_dataset(dataset);
begin
  if part is not null and target.part_column is null then
    perform private.refuse(409, format('"%s" is not made of parts.', target.name));
  end if;
  insert into private.feed_keys (dataset_id, label, key_hash, hint, part, part_column)
  values (
    dataset, private.checked_name(label, 'key'), private.hash_secret(key), right(key, 4),
    private.spelt_part(target.columns, target.part_column, target.parts, part), target.part_column
  );
  return key;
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
      'part_column', datasets.part_column,
      'part', feed_key.part,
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

-- Returns the change, with a `notice` if there is one.
create or replace function private.write_feed_rows(dataset private.datasets, mode text, rows jsonb)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  matched bigint[] := '{}';
  notice text;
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
  if cardinality(matched) >= 5 then
    notice := private.stranger_notice(dataset, rows, dataset.key_columns);
  end if;
  return private.write_within_limit(dataset, rows, matched) || jsonb_build_object('notice', notice);
end $$;

-- Appends, merges or deletes at once. No rows at all says only that the feed is alive.
create function public.write_feed(
  key text,
  mode text,
  rows text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  idempotency_key text default null,
  part_column text default null,
  part text default null
) returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  mutation uuid := private.feed_mutation(dataset.id, idempotency_key);
  incoming jsonb := rows::jsonb;
  change jsonb;
  counts jsonb;
begin
  if private.is_repeat(mutation, kept_for => '1 day') then
    return (select answer from private.mutations where id = mutation);
  end if;

  if new_columns <> '[]' or key_columns is not null then
    dataset := private.extend_dataset(dataset, private.column_additions(dataset, new_columns), key_columns);
    incoming := private.with_real_column_ids(incoming, new_columns, dataset);
  end if;

  incoming := private.deliver_to_parts(feed_key, dataset, incoming, part_column, part);
  change := private.write_feed_rows(dataset, mode, incoming);
  counts := private.with_notice(
    private.publish_records(dataset, change - 'notice', by_hand => false) - 'seq', change ->> 'notice'
  );
  return private.answer(mutation, private.log_feed_request(feed_key, mode, 200, counts));
end $$;

create function public.begin_import(
  dataset uuid,
  import uuid,
  mode text,
  source text,
  columns jsonb default '[]',
  key_columns text[] default null,
  settings jsonb default null,
  shown jsonb default null,
  part_column text default null,
  part text default null,
  span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  plan private.imports := private.plan_import(target, import, mode, source, columns, key_columns);
begin
  if length(settings::text) > 200000 then
    perform private.refuse(413, 'The import''s settings are too large to remember.');
  end if;
  plan := private.confine_import(target, plan, part_column, part, span);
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

  return private.with_notice(jsonb_build_object(
    'status', 'committed',
    'added', import.added, 'changed', import.changed, 'removed', import.removed, 'rows', import.row_count
  ), import.notice);
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

create or replace function private.stage_by_key(dataset private.datasets, import private.imports, lines text)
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
  -- The first batch that can tell speaks for the file.
  if import.feed_key_id is not null and import.mode in ('merge', 'mirror') and import.changed = 0
    and cardinality(patches) > cardinality(unchanged)
  then
    update private.imports set notice = private.stranger_notice(dataset, to_jsonb(array(
      select line::jsonb || jsonb_build_object('id', record_id) from unnest(patches[:20])
    )), import.key_columns)
    where id = import.id;
  end if;
  perform private.renew_records(dataset, unchanged);
  return private.stage_or_defer(import, patches) || private.stage_new_records(import, unmatched);
end $$;

create or replace function private.changes_anything(import private.imports, dataset private.datasets)
returns boolean language sql stable set search_path = '' as $$
  select dataset.is_draft
    or (import.columns, import.key_columns) <> (import.columns_before, import.key_columns_before)
    or import.part_column is distinct from import.part_column_before
    or exists (select from private.import_steps where import_id = import.id and record_ids <> '{}');
$$;

-- An import that changes nothing makes no generation, and so uses up no restore point.
create or replace function private.commit_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  is_change boolean := private.changes_anything(import, dataset);
  parts_before jsonb := dataset.parts;
  settled bigint[];
  expired uuid[] := '{}';
begin
  update private.datasets set
    generation = case when is_change then import.generation else generation end,
    columns = import.columns,
    former_names = private.former_names_after(dataset, import),
    key_columns = import.key_columns,
    part_column = import.part_column,
    parts = private.parts_after(dataset, import),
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
    row_count = dataset.row_count,
    known_parts = parts_before
  where id = import.id
  returning * into import;
  perform private.announce(import.workspace_id, private.entities('imports', variadic import.id || expired));
  return import;
end $$;

create or replace view public.imports with (security_invoker) as
select
  id, workspace_id, dataset_id, mode::text, status, source, settings, actor_id, actor_name, generation,
  added, changed, removed, row_count, started_at, ended_at,
  restore_point is not distinct from 'kept' as is_restorable, feed_key_id is not null as is_from_feed,
  parts, span_column, span_first, span_last
from private.imports;

-- Whether rows may stay that an import knows nothing of, even if it is a replace.
create function private.is_confined(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode in ('append', 'merge', 'mirror', 'replace')
    and coalesce(import.part_column, import.span_column) is not null;
$$;

-- Whether the present records must first be given its key, to be matched by it or to stay under it.
create or replace function private.brings_key(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select (import.mode in ('merge', 'mirror') or private.is_confined(import)) and not private.keeps_key(import);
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
  if private.is_confined(import) and dataset.row_count > 0
    and private.retyped_columns(import.columns_before, import.columns) <> '{}'
  then
    perform private.refuse(409, format(
      'A column''s type differs from that of "%s", whose other rows would stay. Change it there first.', dataset.name
    ));
  end if;
  if import.mode in ('append', 'merge', 'mirror') and dataset.row_count > 0 and (
    import.mode = 'append' and not private.keeps_key(import) and not private.brings_key(import)
    or private.retyped_columns(import.columns_before, import.columns) <> '{}'
  ) then
    perform private.refuse(409, format(
      'The key or a column''s type differs from that of "%s". Change it there first, or replace the data.',
      dataset.name
    ));
  end if;
end $$;

create or replace function private.open_import(dataset private.datasets, import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
begin
  insert into private.imports (
    id, workspace_id, dataset_id, mode, source, settings, actor_id, actor_name, feed_key_id, generation,
    restores_generation, columns, key_columns, columns_before, key_columns_before, last_record_id_before, shown,
    part_column, part_column_before, part, parts, span_column, known_parts
  ) values (
    import.id, dataset.workspace_id, dataset.id, import.mode, left(import.source, 300), import.settings,
    import.actor_id, import.actor_name, import.feed_key_id, dataset.generation + 1,
    import.restores_generation, import.columns, import.key_columns,
    dataset.columns, dataset.key_columns, dataset.last_record_id, private.checked_preview(dataset, import),
    import.part_column, dataset.part_column, import.part, import.parts, import.span_column,
    coalesce(import.known_parts, '{}')
  ) returning * into import;
  perform private.check_import_plan(import, dataset);

  update private.imports set
    last_record_id_before = private.spare_unseen_records(dataset, import),
    keyed_to = case when private.brings_key(import) or private.divides(import) then 0 end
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
    import := private.prepare_records(import);
  end if;
  return case
    when import.keyed_to is null then jsonb_build_object('status', 'running', 'columns', import.columns)
    else '{"status": "keying"}'
  end;
end $$;

-- Checks what can be checked at the start, and returns what is left to check.
create function private.checked_preview(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
declare
  shown jsonb := import.shown;
begin
  if shown is null then
    return null;
  end if;
  if not shown ?& '{updated_at, generation, columns, key_columns, last_id}' then
    perform private.refuse(400, 'A preview must give updated_at, generation, columns, key_columns and last_id.');
  end if;
  -- Contributors who import at once may each bring the same key.
  if shown -> 'columns' <> dataset.columns
    or dataset.key_columns <> import.key_columns and shown -> 'key_columns' <> to_jsonb(dataset.key_columns)
    or shown ? 'part_column' and shown ->> 'part_column' is distinct from dataset.part_column
  then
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

-- Refuses if, among some records that it has staged, an import takes away what was typed or
-- imported after its preview.
create or replace function private.check_nothing_unseen(import private.imports, ids bigint[])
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
    -- Another import may have given it no more than a key.
    when present.born > shown_generation and present.cells_json is distinct from (
      select cells_json from private.record_with_id(import.dataset_id, shown_generation, id)
    ) then true
    when present.hand_edits is null or present.written_at <= shown_at then false
    when staged.born is null then true
    -- What was typed while the import ran goes back on top of it.
    else not coalesce((
      select patch from private.import_overlaps where import_id = import.id and record_id = id
    ), '{}') ?& private.typed_cells_lost(present.cells_json::jsonb, present.hand_edits, staged.cells_json::jsonb)
  end;
end $$;

-- Keeps an import's restore point as it commits. The last five can be restored, and then that
-- restore undone. People and feeds have six each, and six for each part, so that a busy feed or a
-- busy part cannot push out another's. Returns the imports whose point has expired.
create or replace function private.keep_restore_point(import private.imports)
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
create or replace function private.plan_restore(dataset private.datasets, before_import uuid)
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

-- What a restore would do to the stretch of records that follows `after`: {added, changed, removed,
-- typed, examples, next}. `typed` counts the cells that would lose what someone typed, and `next` is
-- null after the last stretch. The first answer also has the `columns`, `key_columns` and
-- `part_column` to come, and the `parts` that it keeps to.
create or replace function public.preview_restore(dataset uuid, before_import uuid, after bigint default 0)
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

-- Stages records under the import's key, so that its rows can match them. The key thus commits, and
-- is restored, with the import.
create function private.give_keys(import private.imports, up_to bigint)
returns void language sql set search_path = '' as $$
  select private.add_step(import, private.stage_versions(import, array(
    select (
      record_id, private.key_of(cells, import.key_columns), cells_json, hand_edits, written_at
    )::private.staged_record
    from private.records_in(import.dataset_id, import.generation - 1)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    where record_id > import.keyed_to and record_id <= up_to
  )), 'keys');
$$;

-- Does the next stretch of what comes before the batches.
create function private.prepare_records(import private.imports)
returns private.imports language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  up_to bigint := least(
    private.stretch_end(import.dataset_id, array[import.generation - 1], import.keyed_to),
    import.last_record_id_before
  );
begin
  if private.brings_key(import) then
    perform private.give_keys(import, up_to);
  end if;
  if private.divides(import) then
    perform private.find_parts(import, up_to);
  end if;

  update private.imports set keyed_to = nullif(up_to, last_record_id_before)
  where id = import.id
  returning * into import;
  return import;
exception when unique_violation then
  perform private.refuse_repeated_key(import);
end $$;

create or replace function private.sweep_removals(import private.imports, up_to bigint)
returns bigint[] language sql volatile set search_path = '' as $$
  select private.stage_changes(import, '{}', array(
    select record_id from private.unmatched_records(import, up_to)
    where (import.parts is null or cells_json::jsonb ->> import.part_column = any (import.parts)) and (
      import.span_column is null
      or (cells_json::jsonb ->> import.span_column) collate "C" between import.span_first and import.span_last
    )
  ));
$$;

create or replace function private.sweep_rewrites(import private.imports, up_to bigint)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  retyped jsonb := private.columns_retyped_by(import);
  ids text[] := array(select id from private.column_list(retyped));
  rekeyed boolean := not private.keeps_key(import);
  filling jsonb := case when import.part is null then '{}' else
    jsonb_build_object(import.part_column, private.part_cell(import.columns, import.part_column, import.part))
  end;
begin
  return private.stage_changes(import, array(
    select (
      record_id, private.key_of(conformed, import.key_columns), conformed, hand_edits, written_at
    )::private.staged_record
    from private.unmatched_records(import, up_to)
    cross join lateral (select cells_json::jsonb offset 0) as parsed (cells)
    cross join lateral jsonb_strip_nulls(
      filling || case when cells ?| ids then cells - ids || private.conform_cells(cells, retyped) else cells end
    ) as conformed
    where rekeyed or cells ?| ids or import.part is not null and not cells ? import.part_column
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
    array_agg(version) filter (where not in_cells and import.parts is null),
    array_agg(record_id) filter (where (past).born is null),
    count(*) filter (where (present).born is null)
  into successors, rekeyed, removals, returned
  from private.differences(import, import.swept_to, up_to)
  cross join lateral (
    select (
      record_id,
      case when import.parts is null then (past).key else private.key_of((past).cells_json::jsonb, import.key_columns) end,
      (past).cells_json, (past).hand_edits, (past).written_at
    )::private.staged_record
  ) as restored (version);

  if import.parts is not null then
    perform private.check_restored_keys(import, successors);
  end if;
  perform private.add_step(import, private.stage_versions(import, coalesce(rekeyed, '{}')), 'keys');
  return private.stage_changes(import, coalesce(successors, '{}'), coalesce(removals, '{}'), returned);
end $$;

-- The part that a feed's request is for: its key's, or else the one that it names, if any.
-- `part_column` is by name.
create function private.feed_part(feed_key private.feed_keys, dataset private.datasets, part_column text, part text)
returns text language plpgsql set search_path = '' as $$
begin
  if feed_key.part is null then
    return part;
  end if;
  if feed_key.part_column is distinct from dataset.part_column then
    perform private.refuse(409, format(
      'This key is for the part %s, and "%s" is no longer made of those parts. Create another key.',
      feed_key.part, dataset.name
    ));
  end if;
  if part_column <> private.column_name(dataset.columns, dataset.part_column)
    or lower(private.spelt_part(dataset.columns, dataset.part_column, dataset.parts, part)) <> lower(feed_key.part)
  then
    perform private.refuse(403, format('This key writes only to the part %s.', feed_key.part));
  end if;
  return feed_key.part;
end $$;

-- Confines rows that are written at once, and notes their delivery. No rows and no part say that
-- the parts which this key last delivered are alive.
create function private.deliver_to_parts(
  feed_key private.feed_keys, dataset private.datasets, rows jsonb, part_column text, part text
) returns jsonb language plpgsql set search_path = '' as $$
begin
  part := private.feed_part(feed_key, dataset, part_column, part);
  if part is not null and dataset.part_column is null
    or part_column is not null and part_column is distinct from private.column_name(dataset.columns, dataset.part_column)
  then
    perform private.refuse(409, format('"%s" is not made of parts by "%s".', dataset.name, part_column));
  end if;
  if dataset.part_column is null then
    return rows;
  end if;

  perform private.check_cells(rows, dataset.columns);
  part := private.spelt_part(dataset.columns, dataset.part_column, dataset.parts, part);
  rows := private.rows_in_part(rows, dataset.columns, dataset.part_column, part);
  perform private.note_deliveries(dataset, case
    when part is not null then array[part]
    when rows <> '[]' then private.parts_among(rows, dataset.part_column)
    else array(
      select key from jsonb_each(dataset.parts)
      where value ->> 'feed_key_id' = feed_key.id::text and not value @> '{"is_paused": true}'
    )
  end, feed_key.label, feed_key.id);
  return rows;
end $$;

-- Columns are by name. A null `part_column` is the dataset's, and '' ends its parts. In a rewrite
-- `part` is for the rows that have none.
create function private.confine_import(
  dataset private.datasets, import private.imports, part_column text, part text, span text
) returns private.imports language plpgsql set search_path = '' as $$
begin
  import.part_column := case
    when part_column is null then dataset.part_column
    when part_column <> '' then private.part_column_id(import.columns, part_column)
  end;
  if import.part_column = dataset.part_column then
    perform private.check_part_column_stays(dataset, import.columns);
  elsif dataset.part_column is not null and import.mode <> 'rewrite' then
    perform private.refuse(409, format(
      '"%s" is made of parts by "%s". Change that on the dataset''s page.',
      dataset.name, private.column_name(dataset.columns, dataset.part_column)
    ));
  end if;
  if part is not null and import.part_column is null then
    perform private.refuse(409, format('"%s" is not made of parts.', dataset.name));
  end if;

  import.part := private.spelt_part(import.columns, import.part_column, dataset.parts, part);
  import.parts := case when import.mode <> 'rewrite' and part is not null then array[import.part] end;
  import.key_columns := private.with_part_in_key(import.columns, import.key_columns, import.part_column);

  if span is not null then
    select id into import.span_column from private.column_list(import.columns) where name = span;
    if not private.is_dated_by(import.columns, import.span_column) then
      perform private.refuse(422, format('A span goes by a stored column of dates, and "%s" is not one.', span));
    end if;
  end if;
  return import;
end $$;

create function private.divides(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode <> 'restore' and import.part_column is not null
    and import.part_column is distinct from import.part_column_before;
$$;

-- Notes the parts of a stretch of the records that an import divides, and when each was last written.
create function private.find_parts(import private.imports, up_to bigint)
returns void language plpgsql set search_path = '' as $$
declare
  seen jsonb;
begin
  select coalesce(jsonb_object_agg(name, jsonb_build_object(
    'delivered_at', greatest(latest, (import.known_parts -> name ->> 'delivered_at')::timestamptz)
  )), '{}') into seen
  from (
    select
      coalesce(cells_json::jsonb ->> import.part_column, case when import.mode = 'rewrite' then import.part end),
      max(written_at)
    from private.records_in(import.dataset_id, import.generation - 1)
    where record_id > import.keyed_to and record_id <= up_to group by 1
  ) as written (name, latest)
  where name is not null;
  perform private.check_parts(array(select jsonb_object_keys(import.known_parts || seen)));
  update private.imports set known_parts = known_parts || seen where id = import.id;
end $$;

-- Gives a batch's lines their part, and widens the import's reach to hold them.
create function private.confine_batch(import private.imports, lines text)
returns text language plpgsql set search_path = '' as $$
declare
  rows jsonb := private.row_list(lines);
begin
  if import.part_column is not null and rows <> '[]' then
    rows := private.rows_in_part(rows, import.columns, import.part_column, import.part);
    import.parts := array(select distinct unnest(import.parts || private.parts_among(rows, import.part_column)) order by 1);
    perform private.check_parts(import.parts);
  end if;

  if import.span_column is not null then
    -- Nothing would tell such a row from its copy in the next file.
    perform private.refuse(422, format(
      'A row has no "%s". Without a key, each row of a span needs its date.',
      private.column_name(import.columns, import.span_column)
    ))
    from jsonb_array_elements(rows) as cells where import.key_columns = '{}' and cells ->> import.span_column is null;

    select least(import.span_first, min(day)), greatest(import.span_last, max(day))
    into import.span_first, import.span_last
    from jsonb_array_elements(rows) as cells, lateral (select (cells ->> import.span_column) collate "C") as dated (day);
  end if;

  update private.imports set parts = import.parts, span_first = import.span_first, span_last = import.span_last
  where id = import.id;
  return case when import.part is null then lines else private.row_lines(rows) end;
end $$;

-- The dataset's `parts` once an import has committed.
create function private.parts_after(dataset private.datasets, import private.imports)
returns jsonb language plpgsql set search_path = '' as $$
declare
  known jsonb := case when private.divides(import) then import.known_parts else dataset.parts end;
begin
  return case
    when import.part_column is null then '{}'
    when import.mode = 'restore' and import.parts is null then import.known_parts
    when import.mode = 'restore' then (known - import.parts) || (
      select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(import.known_parts) where key = any (import.parts)
    )
    -- A person who replaces a part with nothing removes it. A script's part may be empty for a while.
    when import.mode = 'replace' and import.feed_key_id is null and import.span_column is null
      and import.part is not null and not private.has_step(import, 0)
      then known - import.part
    else private.with_deliveries(known, import.parts, import.actor_name, import.feed_key_id)
  end;
end $$;

-- Confines a restore to the parts of the import that it undoes. The columns and the key are then
-- everyone's, and stay. An import that changed those is undone whole, until something else is written.
create function private.confine_restore(dataset private.datasets, undone private.imports, plan private.imports)
returns private.imports language plpgsql stable set search_path = '' as $$
declare
  retyped text := (private.retyped_columns(undone.columns_before, dataset.columns))[1];
begin
  plan.known_parts := undone.known_parts;
  plan.part_column := undone.part_column_before;
  if undone.parts is null or undone.part_column is distinct from dataset.part_column
    or dataset.updated_at = undone.ended_at and (undone.columns, undone.key_columns, undone.part_column)
      is distinct from (undone.columns_before, undone.key_columns_before, undone.part_column_before)
  then
    return plan;
  end if;

  if retyped is not null then
    perform private.refuse(409, format(
      '"%s" has changed its type since, so %s cannot be restored alone. Restore to before that change first.',
      private.column_name(dataset.columns, retyped), array_to_string(undone.parts, ', ')
    ));
  end if;
  plan.parts := undone.parts;
  plan.part_column := dataset.part_column;
  plan.columns := dataset.columns;
  plan.key_columns := dataset.key_columns;
  return plan;
end $$;

-- A restore of parts leaves alone a row that has moved to or from another, and takes the present
-- key. Either may give a row that returns the key of one that stays.
create function private.check_restored_keys(import private.imports, returning_records private.staged_record[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(409, format(
    'Restoring would give two rows the key %s. Change or remove the one that has it now.',
    private.describe_key(restored.cells_json::jsonb, import.key_columns)
  ))
  from unnest(returning_records) as restored
  cross join private.record_with_key(import.dataset_id, import.generation - 1, restored.key) as holder
  cross join private.record_with_id(import.dataset_id, import.restores_generation, holder.record_id) as past
  where holder.record_id <> restored.record_id and (
    not coalesce(past.cells_json::jsonb ->> import.part_column = any (import.parts), false)
    or private.key_of(past.cells_json::jsonb, import.key_columns) = restored.key
  );
end $$;

create function private.column_name(columns jsonb, column_id text)
returns text language sql immutable set search_path = ''
return (select name from private.column_list(columns) where id = column_id);

create function private.part_column_id(columns jsonb, wanted text)
returns text language plpgsql set search_path = '' as $$
declare
  found_id text := (
    select id from private.column_list(columns) where name = wanted and type in ('text', 'number') and not is_computed
  );
begin
  if found_id is null then
    perform private.refuse(422, format('Parts go by a stored column of text or numbers, and "%s" is not one.', wanted));
  end if;
  return found_id;
end $$;

create function private.with_part_in_key(columns jsonb, key_columns text[], part_column text)
returns text[] language sql immutable set search_path = ''
return case
  when key_columns = '{}' or part_column is null or part_column = any (key_columns) then key_columns
  else array(select id from private.column_list(columns) where id = any (key_columns || part_column) order by place)
end;

create function private.check_part_column_stays(dataset private.datasets, columns jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  if dataset.part_column is not null and (
    private.column_name(columns, dataset.part_column) is null
    or dataset.part_column = any (private.retyped_columns(dataset.columns, columns))
  ) then
    perform private.refuse(409, format(
      '"%s" is made of parts by "%s", so that column must stay as it is. Stop using parts first.',
      dataset.name, private.column_name(dataset.columns, dataset.part_column)
    ));
  end if;
end $$;

create function private.part_cell(columns jsonb, part_column text, part text)
returns jsonb language plpgsql immutable set search_path = '' as $$
begin
  if exists (select from private.column_list(columns) where id = part_column and type = 'number') then
    return to_jsonb(part::numeric);
  end if;
  return to_jsonb(part);
end $$;

-- A part's name as its rows have it, so that "lyon" does not start a second Lyon.
create function private.spelt_part(columns jsonb, part_column text, known jsonb, given text)
returns text language plpgsql set search_path = '' as $$
begin
  if given is null or known ? given then
    return given;
  end if;
  given := private.checked_name(given, 'part');
  if exists (select from private.column_list(columns) where id = part_column and type = 'number') then
    if given !~ '^-?[0-9]{1,15}([.][0-9]{1,15})?$' then
      perform private.refuse(422, format(
        '"%s" holds numbers, and "%s" is not one.', private.column_name(columns, part_column), given
      ));
    end if;
    return trim_scale(given::numeric)::text;
  end if;
  return coalesce((select min(name) from jsonb_object_keys(known) as name where lower(name) = lower(given)), given);
end $$;

-- Gives each row the part, if there is one, and refuses a row that has another or is left with none.
create function private.rows_in_part(rows jsonb, columns jsonb, part_column text, part text)
returns jsonb language plpgsql set search_path = '' as $$
declare
  name text := private.column_name(columns, part_column);
  cell jsonb := jsonb_build_object(part_column, private.part_cell(columns, part_column, part));
begin
  if part is null then
    perform private.refuse(422, format(
      'The dataset is made of parts by "%s", and a row has none. Say which part this is for.', name
    ))
    from jsonb_array_elements(rows) as cells where cells ->> part_column is null;
    return rows;
  end if;

  perform private.refuse(422, format(
    'This is for %s, but a row has "%s" in "%s".', part, left(cells ->> part_column, 80), name
  ))
  from jsonb_array_elements(rows) as cells where lower(btrim(cells ->> part_column)) <> lower(part);
  return to_jsonb(array(select cells || cell from jsonb_array_elements(rows) as cells));
end $$;

create function private.parts_among(rows jsonb, part_column text)
returns text[] language sql immutable set search_path = ''
return array(
  select distinct cells ->> part_column from jsonb_array_elements(rows) as cells where cells ->> part_column is not null
);

-- The list travels with the dataset's description, so it must stay small.
create function private.check_parts(names text[]) returns void language plpgsql set search_path = '' as $$
begin
  if cardinality(names) > 500 then
    perform private.refuse(413, 'A dataset has at most 500 parts, and this would take it past that.');
  end if;
  perform private.refuse(422, 'The name of a part has at most 200 characters.')
  from unnest(names) as name where length(name) > 200;
end $$;

create function private.with_deliveries(known jsonb, names text[], actor text, feed_key uuid)
returns jsonb language plpgsql set search_path = '' as $$
begin
  select known || coalesce(jsonb_object_agg(name, jsonb_strip_nulls(jsonb_build_object(
    'delivered_at', now(), 'delivered_by', actor, 'feed_key_id', feed_key
  ))), '{}') into known
  from unnest(names) as name;
  perform private.check_parts(array(select jsonb_object_keys(known)));
  return known;
end $$;

-- For rows that are written at once. private.publish_records tells clients.
create function private.note_deliveries(dataset private.datasets, names text[], actor text, feed_key uuid)
returns void language sql set search_path = '' as $$
  update private.datasets set parts = private.with_deliveries(parts, names, actor, feed_key)
  where id = dataset.id and part_column is not null;
$$;

create function private.parts_just_delivered(dataset private.datasets)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_object_agg(key, value) from jsonb_each(dataset.parts)
  where (value ->> 'delivered_at')::timestamptz = now();
$$;

-- A paused part is never late. Its next delivery ends the pause.
create function public.pause_part(dataset uuid, part text, paused boolean default true, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if not coalesce(target.parts ? part, false) then
    perform private.refuse(404, format('"%s" has no part "%s".', target.name, part));
  end if;
  update private.datasets set parts = jsonb_set(parts, array[part, 'is_paused'], to_jsonb(paused is true))
  where id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation));
end $$;

-- A row is beyond recognition if most of the cells that both versions have differ: at least two, and
-- a text or a date among them, since measures and times are what an update changes.
create function private.is_stranger(stored jsonb, incoming jsonb, columns jsonb, key_columns text[])
returns boolean language sql immutable set search_path = ''
return (
  select count(*) filter (where differs) > greatest(count(*) / 2, 1)
    and count(*) filter (where differs and type in ('text', 'date')) > 0
  from private.column_list(columns), lateral (select stored -> id <> incoming -> id) as compared (differs)
  where id <> all (key_columns) and stored ->> id is not null and incoming ->> id is not null
);

-- The warning, if most of the rows that match a record are beyond recognition. A sample decides.
create function private.stranger_notice(dataset private.datasets, rows jsonb, key_columns text[])
returns text language plpgsql stable set search_path = '' as $$
declare
  matched integer;
  strangers integer;
begin
  select count(*), count(*) filter (where private.is_stranger(cells_json::jsonb, cells, dataset.columns, key_columns))
  into matched, strangers
  from (
    select cells_json, cells from jsonb_array_elements(rows) as cells
    cross join private.record_with_id(dataset.id, dataset.generation, (cells ->> 'id')::bigint)
    limit 20
  ) as sample;
  return case when matched >= 5 and strangers > matched / 2 then
    'Most of the rows that matched by key were changed beyond recognition. The data may be another part''s, '
    || 'such as another branch''s; if so, name its part.'
  end;
end $$;

create function private.with_notice(answer jsonb, notice text) returns jsonb language sql immutable set search_path = ''
return case when notice is null then answer else answer || jsonb_build_object('notices', array[notice]) end;

grant execute on function public.begin_feed_import to anon;
grant execute on function public.begin_import to authenticated;
grant execute on function public.create_feed_key to authenticated;
grant execute on function public.pause_part to authenticated;
grant execute on function public.write_feed to anon;
grant select (part) on private.feed_keys to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
