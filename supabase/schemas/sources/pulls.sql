-- The steps of a pull, for a runner. To the dataset it is a feed whose key is the source.

create function private.pull_jobs() returns table (workspace_id uuid, jobs jsonb)
language sql stable set search_path = '' as $$
  select workspace_id, jsonb_agg(id order by next_pull_at) from private.linked_sources
  where next_pull_at <= now() group by workspace_id
$$;

-- Locks the dataset, as saving and unlinking do, so nothing is written for a source that has changed.
create function private.hold_source(lease uuid, source uuid, version integer)
returns private.linked_sources language plpgsql set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  held private.linked_sources;
begin
  perform private.lock_dataset(dataset_id) from private.linked_sources where id = source and workspace_id = workspace;
  select * into held from private.linked_sources as kept
  where id = source and workspace_id = workspace and kept.version = coalesce(hold_source.version, kept.version);
  if not found then
    perform private.refuse(410, 'This source has been changed or unlinked.');
  end if;
  return held;
end $$;

create function private.as_feed_key(source private.linked_sources, dataset private.datasets)
returns private.feed_keys language plpgsql immutable set search_path = '' as $$
declare
  feed_key private.feed_keys;
begin
  feed_key.id := source.id;
  feed_key.dataset_id := dataset.id;
  feed_key.label := 'Linked source';
  feed_key.part := source.part;
  feed_key.part_column := dataset.part_column;
  return feed_key;
end $$;

-- Ends a pull. One that could not be fetched is tried again within five minutes. Someone is told at
-- once of content that needs a look, and of anything else when it has failed three times.
create function private.end_pull(source private.linked_sources, problem text, needs_review boolean)
returns void language plpgsql set search_path = '' as $$
declare
  pause constant interval := interval '1 second'
    * case when problem is null or needs_review then source.every_seconds else least(source.every_seconds, 300) end;
  told uuid[] := '{}';
begin
  update private.linked_sources set
    -- Someone may have asked for another since this one began.
    next_pull_at = case when next_pull_at > started_at then next_pull_at else greatest(started_at + pause, now()) end,
    started_at = null, starts = 0, pulled_at = now(),
    failing_since = case when end_pull.problem is not null then coalesce(failing_since, now()) end,
    failures = case when end_pull.problem is null then 0 else failures + 1 end,
    problem = left(end_pull.problem, 700), needs_review = end_pull.needs_review
  where id = source.id;

  if problem is not null and (case when needs_review then not source.needs_review else source.failures = 2 end) then
    select private.report(source.workspace_id, source.created_by, jsonb_build_object(
      'type', 'source.failing', 'path', format('/datasets/%s?source', id),
      'title', format('The source of “%s” needs a look', name), 'lines', array[problem, 'The rows are as they were.']
    )) into told from private.datasets where id = source.dataset_id;
  end if;
  perform private.announce(
    source.workspace_id, private.entities('sources', source.id) || private.entities('destinations', variadic told)
  );
end $$;

-- Answers all that a pull needs, or null if none is due.
create function public.begin_pull(lease uuid, source uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, null);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  if held.next_pull_at > clock_timestamp() then
    return null;
  elsif held.starts >= 3 then
    perform private.end_pull(held, 'Three pulls in a row were cut short. It may be too large for the runner''s memory.', false);
    return null;
  end if;
  -- Whatever an earlier runner left would hold this one up.
  perform private.cancel_import(dataset, id) from private.imports where id = dataset.import_id and feed_key_id = held.id;
  update private.linked_sources set started_at = clock_timestamp(), starts = starts + 1 where id = source;
  perform private.announce(held.workspace_id, private.entities('sources', source));
  return jsonb_build_object(
    'version', held.version, 'link', held.link, 'address', held.shown_link -> 'address', 'mode', held.mode,
    'read', held.read, 'taken', held.taken, 'rowCount', dataset.row_count,
    'span', private.column_name(dataset.columns, held.span_column),
    'lacksSpan', held.span_column is not null and not private.is_dated_by(dataset.columns, held.span_column),
    'target', private.feed_target(dataset, held.part)
  );
end $$;

create function public.begin_pull_import(
  lease uuid, source uuid, version integer, import uuid, new_columns jsonb default '[]', span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  return private.begin_feed_import(
    private.as_feed_key(held, dataset), import, held.mode, held.shown_link ->> 'address', new_columns, null, null, null, span
  );
end $$;

create function private.pull_import_dataset(lease uuid, source uuid, version integer, import uuid)
returns private.datasets language plpgsql set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
begin
  return private.feed_import_dataset(private.as_feed_key(held, private.lock_dataset(held.dataset_id)), import);
end $$;

create function public.write_pull_batch(lease uuid, source uuid, version integer, import uuid, batch integer, rows text)
returns jsonb language sql security definer set search_path = '' set statement_timeout = '30s'
return private.stage_batch(private.pull_import_dataset(lease, source, version, import), import, batch, rows);

-- For a source that has changed or gone too, so that the next import need not wait.
create function public.cancel_pull_import(lease uuid, source uuid, import uuid)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.cancel_import(private.lock_dataset(dataset_id), id) from private.imports
  where id = import and feed_key_id = cancel_pull_import.source and workspace_id = private.hold_lease(lease);
end $$;

-- The rows and the note of what was taken commit together, so nothing is appended twice.
create function public.finish_pull_import(lease uuid, source uuid, version integer, import uuid, batches integer, taken jsonb)
returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  dataset constant private.datasets := private.pull_import_dataset(lease, source, version, import);
  outcome constant jsonb := private.finish_import(dataset, import, batches);
begin
  if outcome ->> 'status' = 'committed' and dataset.import_id = import then
    update private.linked_sources set taken = finish_pull_import.taken || private.footprint(dataset.id) where id = source;
    perform private.end_pull(private.hold_source(lease, source, version), null, false);
  end if;
  return outcome;
end $$;

-- Ends a pull that imported nothing. With no problem the content was unchanged, and the source is alive.
create function public.end_pull(
  lease uuid, source uuid, version integer, problem text default null, needs_review boolean default false
) returns void language plpgsql security definer set search_path = '' as $$
declare
  held constant private.linked_sources := private.hold_source(lease, source, version);
  dataset constant private.datasets := private.lock_dataset(held.dataset_id);
begin
  if held.started_at is null then
    return;
  elsif problem is null then
    perform private.deliver_to_parts(private.as_feed_key(held, dataset), dataset, '[]', null, null);
    perform private.publish_records(dataset, '{"put": [], "remove": [], "added": []}', by_hand => false);
    perform private.list_dataset(dataset.id);
  end if;
  perform private.end_pull(held, problem, needs_review);
end $$;

grant execute on function
  public.begin_pull, public.begin_pull_import, public.write_pull_batch, public.cancel_pull_import,
  public.finish_pull_import, public.end_pull
to service_role;
