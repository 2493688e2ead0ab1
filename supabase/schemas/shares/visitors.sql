-- All that someone with a link and no account can do: read its results, and hear them change.

-- Rate limits by address. Each request pushes a time on by its cost.
create unlogged table private.visitor_allowances (
  address text primary key,
  busy_until timestamptz not null default '-infinity',
  guessing_until timestamptz not null default '-infinity'
);
alter table private.visitor_allowances enable row level security;

-- Only the last hop of X-Forwarded-For is not the sender's to choose. Supabase is behind Cloudflare.
create function private.caller_address() returns text language sql stable set search_path = ''
return (
  select coalesce(headers ->> 'cf-connecting-ip', btrim(split_part(headers ->> 'x-forwarded-for', ',', -1)), '')
  from cast(nullif(current_setting('request.headers', true), '') as jsonb) as headers
);

-- The link with this token. An address gets `visitor_rate` requests a second after a burst of ten
-- seconds' worth, and one wrong token in 30 seconds after its first twenty.
create function private.visit(token text) returns private.shares language plpgsql set search_path = '' as $$
declare
  share private.shares;
  allowance private.visitor_allowances;
begin
  insert into private.visitor_allowances as spent (address) values (private.caller_address())
  on conflict (address) do update
  set busy_until = greatest(spent.busy_until, now()) + interval '1 second' / (select visitor_rate from private.settings)
  returning * into allowance;
  if allowance.busy_until > now() + interval '10 seconds' then
    perform private.refuse(429, 'Too many requests have come from your network. Trying again shortly.');
  elsif allowance.guessing_until > now() + interval '570 seconds' then
    perform private.refuse(429, 'Too many wrong links were tried from your network. Trying again shortly.');
  end if;

  select * into share from private.shares where shares.token = visit.token;
  if not found then
    update private.visitor_allowances set guessing_until = greatest(guessing_until, now()) + interval '30 seconds'
    where address = allowance.address;
  end if;
  return share;
end $$;

-- As private.read_results, with `link`; or {closed: why}. An error would undo the count of guesses.
create function public.read_share(token text, after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  share private.shares := private.visit(token);
  audience private.audiences := private.audience_of(share.id);
  closed text := private.why_closed(share);
begin
  if share.id is null then
    return '{"closed": "This link is not valid. Check that it was copied whole."}';
  elsif closed is not null then
    return jsonb_build_object('closed', closed);
  end if;

  update private.shares set used_at = now()
  where id = share.id and coalesce(used_at < now() - interval '1 minute', true);
  if private.is_served(audience) then
    perform private.note_watching(audience);
  end if;
  return private.read_results(audience, after, share.is_frozen) || jsonb_build_object('link', jsonb_build_object(
    'name', share.name,
    'is_embed', share.is_embed,
    'expires_at', share.expires_at,
    'frozen_at', (select published_at from private.published_boards where audience_id = audience.id and share.is_frozen)
  ));
end $$;

-- An image widget's picture as a data URL, or null.
create function public.read_shared_picture(token text, widget uuid)
returns text language plpgsql security definer set search_path = '' as $$
declare
  share private.shares := private.visit(token);
begin
  return (
    select picture from private.published_widgets
    where audience_id = (private.audience_of(share.id)).id and id = widget and private.why_closed(share) is null
      and (share.is_frozen or exists (
        select from private.widgets where id = widget and file_id is not null and deleted_at is null
      ))
  );
end $$;

grant execute on function public.read_share, public.read_shared_picture to anon, authenticated;

-- The topic is random, and told only to those who have the token.
create function private.is_shared_topic(name text)
returns boolean language sql stable security definer set search_path = '' as $$
  select exists (
    select from private.streams
    join private.audiences using (id)
    join private.shares on shares.id = subject_id
    where topic = is_shared_topic.name and private.why_closed(shares) is null
  )
$$;
grant execute on function private.is_shared_topic to anon;

create policy "A link's visitors hear its results" on realtime.messages
for select to anon using (extension = 'broadcast' and private.is_shared_topic(realtime.topic()));
