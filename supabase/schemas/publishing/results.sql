-- What a runner has worked out for an audience. The database never looks inside `head` or `content`.
-- Only the present results are kept, with no log: a viewer who has missed a change gets them all,
-- and so can never be sent something that is no longer shown.
create table private.published_boards (
  audience_id uuid references private.audiences on delete cascade,
  board_id uuid references private.boards on delete cascade,
  head jsonb not null,
  -- What they rest on: the audience's version, each stream's number by its id, and the clock.
  version integer not null,
  positions jsonb not null,
  holds_until timestamptz,
  published_at timestamptz not null default now(),
  -- When `positions` last changed.
  moved_at timestamptz not null default now(),
  primary key (audience_id, board_id)
);
create index published_boards_board_id_idx on private.published_boards (board_id);
alter table private.published_boards enable row level security;

create table private.published_widgets (
  audience_id uuid,
  board_id uuid,
  id uuid,
  content jsonb not null,
  -- For a link, whose visitors cannot read Storage: the image as a data URL.
  picture text,
  primary key (audience_id, board_id, id),
  foreign key (audience_id, board_id) references private.published_boards on delete cascade
);
alter table private.published_widgets enable row level security;

-- When the first change was made that some results lack, if any was.
create function private.outdated_since(published private.published_boards)
returns timestamptz language sql stable set search_path = '' as $$
  select min(coalesce(missed.logged_at, published.published_at))
  from jsonb_each_text(published.positions) as held (stream, seq)
  left join private.streams on streams.id = held.stream::uuid
  left join private.changes as missed on missed.stream_id = streams.id and missed.seq = held.seq::bigint + 1
  where streams.seq is distinct from held.seq::bigint
$$;

-- Since when each board's results have been out of date, whatever the cause; null if they are not.
create function private.boards_behind(audience private.audiences)
returns table (board_id uuid, since timestamptz) language sql stable set search_path = '' as $$
  select boards.id, least(
    case when published.version is distinct from audience.version then audience.changed_at end,
    case when published.holds_until <= now() then published.holds_until end,
    private.outdated_since(published)
  )
  from private.boards
  left join private.published_boards as published on audience_id = audience.id and board_id = boards.id
  where boards.id = any (audience.board_ids) and deleted_at is null
$$;

-- Under a feed, results are always a moment behind, which is not news.
create function private.publishing_grace() returns interval language sql immutable set search_path = ''
return interval '10 seconds';

-- {board: time} for the boards that a viewer should be warned of.
create function private.stale_boards(audience private.audiences)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_strip_nulls(coalesce(jsonb_object_agg(board_id, case
    when audience.kind = 'members' then since
    else least(case when since < now() - private.publishing_grace() then since end, private.runners_away_since())
  end), '{}'))
  from private.boards_behind(audience)
$$;

-- Stores one board's results, and returns what viewers need to follow: {head, widgets}, either left
-- out if unchanged. Returns null if it is turned down.
create function private.store_results(audience private.audiences, results jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  board constant uuid := results ->> 'board';
  is_whole constant boolean := results -> 'isWhole' = 'true';
  widgets constant jsonb := results -> 'widgets';
  earlier private.published_boards;
begin
  select * into earlier from private.published_boards where audience_id = audience.id and board_id = board;
  if not (found or is_whole) or board <> all (audience.board_ids)
    or (results ->> 'version')::integer <> audience.version
    or not exists (select from private.boards where id = board and workspace_id = audience.workspace_id)
    or exists (
      select from jsonb_each_text(results -> 'positions') as held (stream, seq)
      left join private.streams on streams.id = held.stream::uuid
      where streams.workspace_id is distinct from audience.workspace_id
        -- No viewer goes back in time.
        or held.seq::bigint < (earlier.positions ->> held.stream)::bigint
    )
  then
    return null;
  end if;

  insert into private.published_boards as kept (audience_id, board_id, head, version, positions, holds_until)
  values (
    audience.id, board, coalesce(results -> 'head', earlier.head), audience.version, results -> 'positions',
    to_timestamp((results ->> 'holdsUntil')::float8 / 1000)
  )
  on conflict (audience_id, board_id) do update set
    head = excluded.head, version = excluded.version, positions = excluded.positions,
    holds_until = excluded.holds_until, published_at = now(),
    moved_at = case when kept.positions = excluded.positions then kept.moved_at else now() end;

  delete from private.published_widgets
  where audience_id = audience.id and board_id = board
    and case when widgets ? id::text then widgets -> id::text = 'null' else is_whole end;
  insert into private.published_widgets (audience_id, board_id, id, content, picture)
  select audience.id, board, key::uuid, value, results -> 'pictures' ->> key
  from jsonb_each(widgets) where value <> 'null'
  on conflict (audience_id, board_id, id) do update set content = excluded.content, picture = excluded.picture;

  return (select coalesce(jsonb_object_agg(key, value), '{}') from jsonb_each(results)
    where key in ('head', 'widgets') and value <> '{}');
end $$;

-- Returns whether all of `boards` were taken.
create function private.publish_to(audience private.audiences, boards jsonb)
returns boolean language plpgsql set search_path = '' as $$
declare
  was_stale constant boolean := audience.kind <> 'members' and private.stale_boards(audience) <> '{}';
  is_all_taken boolean := true;
  changed jsonb := '{}';
  results jsonb;
  change jsonb;
begin
  for results in select jsonb_array_elements(boards) loop
    change := private.store_results(audience, results);
    if change is null then
      is_all_taken := false;
    elsif change <> '{}' then
      changed := changed || jsonb_build_object(results ->> 'board', change);
    end if;
  end loop;

  -- After whole results viewers are sent only the number, and read all that there is.
  if boards @> '[{"isWhole": true}]' then
    perform private.broadcast(private.advance(audience.id, 0), null, 0);
  elsif changed <> '{}' or was_stale then
    change := jsonb_build_object('boards', changed, 'stale', private.stale_boards(audience));
    perform private.broadcast(stream, change || jsonb_build_object('seq', seq), octet_length(change::text))
    from private.advance(audience.id, 0) as stream;
  end if;
  return is_all_taken;
end $$;

-- `results` is {audience: [{board, version, positions, holdsUntil, isWhole, head, widgets, pictures}]}.
-- Unless whole, it has only what changed, and null for a widget that is gone. Answers the audiences
-- that did not take all of theirs: their next results must be whole.
create function public.publish_results(lease uuid, results jsonb)
returns uuid[] language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := private.hold_lease(lease);
  audience private.audiences;
  named uuid;
  refused uuid[] := '{}';
begin
  for named in select jsonb_object_keys(results)::uuid order by 1 loop
    audience := private.lock_audience(named);
    if audience.workspace_id is distinct from workspace or not private.is_served(audience) then
      refused := refused || named;
    elsif not private.publish_to(audience, results -> named::text) then
      refused := refused || named;
    end if;
  end loop;
  return refused;
end $$;
grant execute on function public.publish_results to service_role;

-- {board: {head, widgets}}. What has been deleted is left out, even while no runner can say so.
create function private.results_of(audience private.audiences, is_frozen boolean)
returns jsonb language sql stable set search_path = '' as $$
  select coalesce(jsonb_object_agg(boards.id, jsonb_build_object('head', head, 'widgets', (
    select coalesce(jsonb_object_agg(shown.id, content), '{}')
    from private.published_widgets as shown
    where shown.audience_id = audience.id and shown.board_id = boards.id and (
      is_frozen or exists (select from private.widgets where id = shown.id and deleted_at is null)
    )
  ))), '{}')
  from private.published_boards join private.boards on boards.id = board_id
  where audience_id = audience.id and deleted_at is null
$$;

-- As read_changes, with `now` and `stale`. A viewer who is not at the present number gets `whole`.
-- It is stable, so that all of it is of one moment.
create function private.read_results(audience private.audiences, after bigint, is_frozen boolean default false)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'epoch', private.epoch(), 'seq', seq, 'topic', topic, 'changes', '[]'::jsonb,
    'now', round(extract(epoch from now()) * 1000),
    'stale', case when is_frozen then '{}' else private.stale_boards(audience) end
  ) || case when after = seq then '{}' else jsonb_build_object(
    'whole', jsonb_build_object('seq', seq, 'boards', private.results_of(audience, is_frozen))
  ) end
  from private.streams where id = audience.id
$$;

-- A board at its default view, for a member whose rows are still loading.
create function public.read_board_results(board uuid, after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  audience private.audiences := private.audience_of(board);
  page jsonb;
begin
  perform private.require_role(case when audience.kind = 'members' then audience.workspace_id end, 'viewer', 'board');
  page := private.read_results(audience, after);
  -- Current results need no runner.
  if page -> 'stale' <> '{}' then
    perform private.note_watching(audience);
  else
    update private.audiences set used_at = now()
    where id = audience.id and coalesce(used_at < now() - interval '1 day', true);
  end if;
  return page;
end $$;

create function public.read_screen_results(after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  audience private.audiences := private.audience_of(private.own_screen());
begin
  if audience.id is null then
    perform private.refuse(404, 'This screen is not paired.');
  end if;
  perform private.note_watching(audience);
  return private.read_results(audience, after);
end $$;

grant execute on function public.read_board_results, public.read_screen_results to authenticated;
