-- Loading a large dataset takes many requests, and on a slow line imports commit meanwhile. A hold
-- keeps what a reader at `seq` needs in order to finish: the changes after it, and the generation
-- that the next large import replaced. Each such import leaves one, and slow readers renew theirs.
create table private.holds (
  stream_id uuid references private.streams on delete cascade,
  seq bigint,
  ends_at timestamptz not null default now() + interval '90 seconds',
  primary key (stream_id, seq)
);
alter table private.holds enable row level security;

create index changes_that_reload on private.changes (stream_id, seq) where change ? 'reload';

create function private.hold(stream uuid, at_seq bigint) returns void language sql set search_path = ''
begin atomic
  insert into private.holds (stream_id, seq) values (stream, at_seq)
  on conflict (stream_id, seq) do update set ends_at = excluded.ends_at;
end;

-- The generation that the first large import after a change replaced; null if there has been none.
create function private.generation_replaced_after(dataset uuid, since bigint)
returns integer language sql stable set search_path = ''
return (
  select (change #>> '{dataset,generation}')::integer - 1 from private.changes
  where stream_id = dataset and seq > since and change ? 'reload'
  order by seq limit 1
);

create function private.oldest_held_generation(dataset uuid)
returns integer language sql stable set search_path = ''
return private.generation_replaced_after(dataset, (select min(seq) from private.holds where stream_id = dataset));

-- The same for a reader, who is refused once it may be losing rows to the clean-up.
create function private.held_generation(dataset uuid, since bigint)
returns integer language plpgsql stable security definer set search_path = '' as $$
declare
  replaced integer := private.generation_replaced_after(dataset, since);
begin
  if replaced is not null and not exists (
    select from private.holds
    where stream_id = dataset and ends_at > now()
      and private.generation_replaced_after(dataset, seq) <= replaced
  ) then
    perform private.refuse(409, 'The dataset has moved on since this load began. Start again.');
  end if;
  return replaced;
end $$;

-- No reader keeps a change for more than an hour.
create function private.renew_hold(dataset uuid, since bigint)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.held_generation(dataset, since);
  perform private.hold(dataset, since) from private.streams
  where id = dataset and (seq = since or exists (
    select from private.changes
    where stream_id = dataset and seq = since + 1 and logged_at > now() - interval '1 hour'
  ));
end $$;

-- Call it every half minute while `read_records` is being paged through with this `since`.
create function public.hold_records(dataset uuid, since bigint)
returns void language plpgsql set search_path = '' as $$
begin
  perform private.readable_generation(dataset);
  perform private.renew_hold(dataset, since);
end $$;
grant execute on function private.held_generation, private.renew_hold, public.hold_records to authenticated;
