-- What the ingest function calls. Anyone may, since each function checks the key itself.

-- An Idempotency-Key counts within its dataset, and for a day.
create function private.feed_mutation(dataset uuid, idempotency_key text)
returns uuid language sql immutable set search_path = ''
return left(private.hash_secret(dataset || idempotency_key), 32)::uuid;

-- What a sender must know to read its data.
create function private.feed_target(dataset private.datasets, part text)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'name', dataset.name,
    'columns', jsonb_path_query_array(dataset.columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
    'computed_names', array(select name from private.column_list(dataset.columns) where is_computed order by place),
    'former_names', dataset.former_names,
    'key_columns', dataset.key_columns,
    'part_column', dataset.part_column,
    'part', part,
    'is_empty', dataset.row_count = 0,
    'has_row_limit', dataset.keep_rows is not null,
    'time_zone', time_zone
  )
  from private.workspaces where id = dataset.workspace_id
$$;

-- The same, with an `answer` if the request was made before.
create function public.describe_feed(key text, idempotency_key text default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.find_feed_key(key);
begin
  perform private.check_feed_rate(feed_key);
  return (
    select private.feed_target(datasets, feed_key.part) || jsonb_build_object('answer', (
      select answer from private.mutations where id = private.feed_mutation(datasets.id, idempotency_key)
    ))
    from private.datasets where datasets.id = feed_key.dataset_id
  );
end $$;

-- Gives each row the id of the record that has its key, if one does.
create function private.match_by_key(dataset private.datasets, rows jsonb)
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

-- Returns the change, with a `notice` if there is one.
create function private.write_feed_rows(dataset private.datasets, mode text, rows jsonb, writer text)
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
  return private.write_within_limit(dataset, rows, matched, writer) || jsonb_build_object('notice', notice);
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
  change := private.write_feed_rows(dataset, mode, incoming, format('The feed “%s”', feed_key.label));
  counts := private.with_notice(
    private.publish_records(dataset, change - 'notice', by_hand => false) - 'seq', change ->> 'notice'
  );
  return private.answer(mutation, private.log_feed_request(feed_key, mode, 200, counts));
end $$;

-- A refusal rolls its transaction back, so the ingest function reports it in one of its own.
create function public.log_feed_refusal(key text, mode text, status integer, message text)
returns void language plpgsql security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
begin
  perform private.log_feed_request(
    feed_key, mode, greatest(status, 400), jsonb_build_object('message', left(message, 500))
  );
  update private.datasets set refused_at = now() where id = feed_key.dataset_id;
  perform private.publish_dataset(feed_key.dataset_id);
end $$;

grant execute on function public.describe_feed, public.write_feed, public.log_feed_refusal to anon;
