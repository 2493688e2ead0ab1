-- A feed key lets a script write to one dataset, and read nothing but its columns.
create table private.feed_keys (
  id uuid primary key default gen_random_uuid(),
  dataset_id uuid not null references private.datasets on delete cascade,
  label text not null,
  key_hash text not null unique,
  -- The last characters, by which people tell their keys apart.
  hint text not null,
  created_at timestamptz not null default now(),
  used_at timestamptz,
  -- The rate limit: each request pushes this on by its share of a second.
  busy_until timestamptz not null default '-infinity',
  created_by uuid default auth.uid(),
  -- The only part that it may write to, and the column that this was a value of.
  part text,
  part_column text
);
create index feed_keys_dataset_id_idx on private.feed_keys (dataset_id);

-- The latest requests to each dataset, for the people who set up its feeds.
create table private.feed_requests (
  id bigint generated always as identity primary key,
  dataset_id uuid not null references private.datasets on delete cascade,
  key_label text not null,
  mode text not null,
  status integer not null,
  -- The counts, or {message}.
  answer jsonb not null,
  received_at timestamptz not null default now(),
  -- No foreign key: the requests of a revoked key stay listed.
  key_id uuid
);
create index feed_requests_dataset_id_expr_id_idx on private.feed_requests (dataset_id, (status = 200), id);

create function private.edits_dataset(dataset uuid) returns boolean language sql stable set search_path = ''
return private.role_in((select workspace_id from private.datasets where id = dataset)) >= 'editor';
grant execute on function private.edits_dataset to authenticated;

alter table private.feed_keys enable row level security;
create policy "Editors see a dataset's feed keys" on private.feed_keys
for select to authenticated using (private.edits_dataset(dataset_id));

alter table private.feed_requests enable row level security;
create policy "Editors see a dataset's feed requests" on private.feed_requests
for select to authenticated using (private.edits_dataset(dataset_id));

create view public.feed_keys with (security_invoker) as
select id, dataset_id, label, hint, created_at, used_at, part from private.feed_keys;

create view public.feed_requests with (security_invoker) as
select id, dataset_id, key_label, mode, status, answer, received_at, key_id from private.feed_requests;

grant select (id, dataset_id, label, hint, created_at, used_at, part) on private.feed_keys to authenticated;
grant select on private.feed_requests, public.feed_keys, public.feed_requests to authenticated;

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

create function public.revoke_feed_key(feed_key uuid)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_dataset((select dataset_id from private.feed_keys where id = feed_key));
  delete from private.feed_keys where id = feed_key;
end $$;

grant execute on function public.create_feed_key, public.revoke_feed_key to authenticated;

create function private.find_feed_key(key text)
returns private.feed_keys language plpgsql stable set search_path = '' as $$
declare
  feed_key private.feed_keys;
begin
  select * into feed_key from private.feed_keys where key_hash = private.hash_secret(key);
  if not found then
    perform private.refuse(
      401, 'This feed key is not valid: it is mistyped or revoked, or its dataset was deleted.'
    );
  end if;
  return feed_key;
end $$;

create function private.check_feed_rate(feed_key private.feed_keys)
returns void language plpgsql stable set search_path = '' as $$
begin
  if feed_key.busy_until > clock_timestamp() + interval '2 seconds' then
    perform private.refuse(429, format(
      'This key is past its limit of %s requests a second. Send more rows in each.',
      (select feed_rate from private.settings)
    ));
  end if;
end $$;

-- Checks a key and counts the request against it. The caller then holds the dataset's lock, which
-- revoking takes too, so nothing is written with a key once its revocation has been answered.
create function private.open_feed(key text)
returns private.feed_keys language plpgsql set search_path = '' as $$
declare
  feed_key private.feed_keys;
begin
  perform private.lock_dataset((private.find_feed_key(key)).dataset_id);
  feed_key := private.find_feed_key(key);
  perform private.check_feed_rate(feed_key);
  update private.feed_keys set
    used_at = now(),
    busy_until = greatest(busy_until, clock_timestamp())
      + interval '1 second' / (select feed_rate from private.settings)
  where id = feed_key.id;
  return feed_key;
end $$;

-- Successes and refusals are each kept to ten, so that a busy feed cannot bury its own errors.
create function private.log_feed_request(feed_key private.feed_keys, mode text, status integer, answer jsonb)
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
