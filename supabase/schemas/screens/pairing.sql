-- A television checks in with a secret of its own making. Until an editor has entered its code,
-- the answer is that code; afterwards it is the screen's id.
create table private.pairing_codes (
  code text primary key,
  user_id uuid not null references auth.users on delete cascade,
  secret_hash text not null,
  expires_at timestamptz not null default now() + interval '15 minutes'
);
create index pairing_codes_user_id_idx on private.pairing_codes (user_id);
create index pairing_codes_secret_hash_idx on private.pairing_codes (secret_hash);
alter table private.pairing_codes enable row level security;

create table private.pairing_guesses (
  user_id uuid primary key references auth.users on delete cascade,
  wrong integer not null default 0,
  window_ends_at timestamptz not null default '-infinity'
);
alter table private.pairing_guesses enable row level security;

-- Six of twenty characters, no two of which look alike from across a room.
create function private.new_pairing_code() returns text language sql volatile set search_path = ''
return (
  select string_agg(substr('ACDEFHJKMNPRTWXY3479', 1 + get_byte(uuid_send(gen_random_uuid()), 0) % 20, 1), '')
  from generate_series(1, 6)
);

-- A code is replaced five minutes before it expires, so that nobody is cut off while typing it.
create function private.offer_code(hash text) returns text language plpgsql set search_path = '' as $$
declare
  offered text;
begin
  delete from private.pairing_codes where (user_id = auth.uid()) <> (secret_hash = hash);
  select code into offered from private.pairing_codes
  where user_id = auth.uid() and expires_at > now() + interval '5 minutes';
  while offered is null loop
    insert into private.pairing_codes (code, user_id, secret_hash)
    values (private.new_pairing_code(), auth.uid(), hash)
    on conflict do nothing
    returning code into offered;
  end loop;
  return offered;
end $$;

-- Whoever holds the old login is cut off, from the channels that it has joined too.
create function private.reclaim_screen(screen private.screens)
returns void language plpgsql set search_path = '' as $$
begin
  perform private.set_grants(screen, '{}');
  update private.screens set user_id = auth.uid() where id = screen.id returning * into screen;
  perform private.regrant(screen);
end $$;

-- A report that says nothing new is passed on at most every ten seconds.
create function private.note_status(screen private.screens, board uuid, paused boolean, size integer[])
returns void language plpgsql set search_path = '' as $$
begin
  if (screen.shown_board_id, screen.is_paused, array[screen.width, screen.height])
    is distinct from (board, paused, size) or screen.seen_at < now() - interval '10 seconds' then
    update private.screens
    set seen_at = now(), shown_board_id = board, is_paused = paused, width = size[1], height = size[2]
    where id = screen.id;
    perform private.publish_screen(screen.id);
  end if;
end $$;

-- The only write that a screen can make. Answers {now, screen} or {now, code}.
create function public.check_in_screen(
  secret text,
  board uuid default null,
  paused boolean default false,
  width integer default null,
  height integer default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  hash text := private.hash_secret(secret);
  screen private.screens;
begin
  if not exists (select from auth.users where id = auth.uid() and is_anonymous) then
    perform private.refuse(403, 'A screen needs an anonymous login.');
  elsif coalesce(length(secret), 0) not between 32 and 200 then
    perform private.refuse(422, 'A screen''s secret has 32 to 200 characters.');
  elsif least(width, height) < 0 or greatest(width, height) > 100000 then
    perform private.refuse(422, 'A screen''s width and height lie between 0 and 100,000 pixels.');
  end if;

  select * into screen from private.screens where user_id = auth.uid() or secret_hash = hash
  order by user_id = auth.uid() desc nulls last limit 1 for no key update;
  if not found then
    return jsonb_build_object('code', private.offer_code(hash), 'now', public.read_clock());
  end if;

  if screen.user_id is distinct from auth.uid() then
    perform private.reclaim_screen(screen);
  end if;
  perform private.note_status(screen, board, paused is true, array[width, height]);
  return jsonb_build_object('screen', screen.id, 'now', public.read_clock());
end $$;

-- Allows a person ten wrong codes in ten minutes. The lock makes simultaneous guesses take turns.
create function private.require_guess_left() returns void language plpgsql set search_path = '' as $$
declare
  guesses private.pairing_guesses;
begin
  insert into private.pairing_guesses (user_id) values (auth.uid()) on conflict do nothing;
  update private.pairing_guesses set wrong = 0, window_ends_at = now() + interval '10 minutes'
  where user_id = auth.uid() and window_ends_at <= now();
  select * into guesses from private.pairing_guesses where user_id = auth.uid() for update;
  if guesses.wrong >= 10 then
    perform private.refuse(403, format(
      'Too many wrong codes. Try again in %s min.',
      ceil(extract(epoch from guesses.window_ends_at - now()) / 60)
    ));
  end if;
end $$;

create function private.add_screen(workspace uuid, offer private.pairing_codes, name text)
returns private.screens language plpgsql set search_path = '' as $$
declare
  taken text[] := array(select screens.name from private.screens where workspace_id = workspace);
  spare_name text := (
    select 'Screen ' || min(number) from generate_series(1, 51) as number
    where 'Screen ' || number <> all (taken)
  );
  latest jsonb := (
    select jsonb_build_array(jsonb_build_object('board', id, 'seconds', 30)) from private.boards
    where workspace_id = workspace and deleted_at is null order by edited_at desc limit 1 for share
  );
  screen private.screens;
begin
  -- The list of screens follows each one's stream, and a socket has room for 100 channels.
  if cardinality(taken) >= 50 then
    perform private.refuse(422, 'A workspace can have at most 50 screens. Revoke one first.');
  end if;

  insert into private.screens (
    workspace_id, user_id, secret_hash, name, playlist, time_zone, week_start, calendar
  )
  select
    id, offer.user_id, offer.secret_hash,
    private.checked_name(coalesce(nullif(btrim(add_screen.name), ''), spare_name), 'screen'),
    coalesce(latest, '[]'), time_zone, week_start, private.calendar_of(id)
  from private.workspaces where id = workspace
  returning * into screen;
  insert into private.streams (id, workspace_id) values (screen.id, workspace);
  perform private.regrant(screen);
  perform private.list_screen(screen);
  return screen;
end $$;

-- Answers {id}, or {problem} for a wrong code: raising an error would undo the count of guesses.
create function public.pair_screen(
  workspace uuid, code text, name text default null, mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  typed text := upper(regexp_replace(code, '[\s-]', '', 'g'));
  offer private.pairing_codes;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.require_guess_left();

  delete from private.pairing_codes as offers
  where offers.code = typed and expires_at > now()
    and not exists (
      select from private.screens where user_id = offers.user_id or secret_hash = offers.secret_hash
    )
  returning * into offer;
  if not found then
    update private.pairing_guesses set wrong = wrong + 1 where user_id = auth.uid();
    return private.answer(
      mutation, '{"problem": "No screen is showing that code. It may have expired or been used."}'
    );
  end if;

  delete from private.pairing_codes where user_id = offer.user_id;
  return private.answer(mutation, jsonb_build_object('id', (private.add_screen(workspace, offer, name)).id));
end $$;

grant execute on function public.check_in_screen, public.pair_screen to authenticated;
