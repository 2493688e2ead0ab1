-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.publish_records;

-- By hand: changes to existing tables and enums.
alter table private.datasets add delivered_at timestamptz;
alter table private.feed_requests add key_id uuid;
-- End of the part by hand.

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at
from private.datasets
join private.streams using (id)
where not is_draft;

-- A busy feed would double its messages by telling the list each time; maintain() tells it the last.
-- The list marks a dataset as late too, so it is never behind by more than the cadence forgives.
create function private.is_due_for_listing(before private.datasets, after private.datasets)
returns boolean language sql stable set search_path = '' as $$
  select after.row_count <> before.row_count and before.listed_at < now() - interval '2 seconds'
    or before.listed_at < now() - make_interval(secs => before.cadence_seconds / 10.0);
$$;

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
  return private.answer(
    mutation,
    private.publish_records(target, change, by_hand, mutation) || jsonb_build_object('ids', change -> 'added')
  );
end $$;

create or replace view public.feed_requests with (security_invoker) as
select id, dataset_id, key_label, mode, status, answer, received_at, key_id from private.feed_requests;

-- Successes and refusals are each kept to ten, so that a busy feed cannot bury its own errors.
create or replace function private.log_feed_request(feed_key private.feed_keys, mode text, status integer, answer jsonb)
returns jsonb language plpgsql set search_path = '' as $$
begin
  insert into private.feed_requests (dataset_id, key_id, key_label, mode, status, answer)
  values (feed_key.dataset_id, feed_key.id, feed_key.label, left(mode, 20), status, answer);
  delete from private.feed_requests where id in (
    select id from private.feed_requests as logged
    where dataset_id = feed_key.dataset_id and (logged.status = 200) = (log_feed_request.status = 200)
    order by id desc offset 10
  );
  return answer;
end $$;

-- Appends, merges or deletes at once. No rows at all says only that the feed is alive.
create or replace function public.write_feed(
  key text,
  mode text,
  rows text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  idempotency_key text default null
) returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  mutation uuid := private.feed_mutation(dataset.id, idempotency_key);
  incoming jsonb := rows::jsonb;
  counts jsonb;
begin
  if private.is_repeat(mutation, kept_for => '1 day') then
    return (select answer from private.mutations where id = mutation);
  end if;

  if new_columns <> '[]' or key_columns is not null then
    dataset := private.extend_dataset(dataset, private.column_additions(dataset, new_columns), key_columns);
    incoming := private.with_real_column_ids(incoming, new_columns, dataset);
  end if;

  counts := private.publish_records(
    dataset, private.write_feed_rows(dataset, mode, incoming), by_hand => false
  ) - 'seq';
  return private.answer(mutation, private.log_feed_request(feed_key, mode, 200, counts));
end $$;

-- Whether an import counts towards the cadence. A person's first file only makes the dataset.
create function private.is_delivery(import private.imports)
returns boolean language sql immutable set search_path = '' as $$
  select import.mode not in ('rewrite', 'restore') and (import.generation > 1 or import.feed_key_id is not null);
$$;

create or replace function private.commit_import(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
  settled bigint[];
begin
  update private.datasets set
    generation = import.generation,
    columns = import.columns,
    key_columns = import.key_columns,
    row_count = row_count + import.added - import.removed,
    import_id = null,
    is_draft = false,
    updated_at = clock_timestamp(),
    delivered_at = case when private.is_delivery(import) then now() else delivered_at end
  where id = import.dataset_id
  returning * into dataset;
  perform private.check_row_limit(dataset.row_count);

  settled := private.settle_overlaps(dataset, import);
  perform private.publish_dataset(dataset.id, private.import_change(import, settled));

  delete from private.import_steps where import_id = import.id;
  update private.imports set
    status = 'committed',
    ended_at = now(),
    row_count = (select datasets.row_count from private.datasets where id = dataset.id)
  where id = import.id
  returning * into import;
  perform private.list_import(import);
  return import;
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
update private.datasets set delivered_at = greatest(
  (select max(received_at) from private.feed_requests where dataset_id = datasets.id and status = 200),
  (
    select max(ended_at) from private.imports
    where dataset_id = datasets.id and status = 'committed' and private.is_delivery(imports)
  )
) where true;

update private.feed_requests set key_id = feed_keys.id
from private.feed_keys
where feed_keys.dataset_id = feed_requests.dataset_id and label = key_label
  and received_at between created_at and used_at;
-- End of the part by hand.
