-- What editors do to a screen.

-- Keeps some boards' widgets still until the screen's grants have been worked out from them.
create function private.hold_boards(workspace uuid, boards uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  board uuid;
begin
  for board in select id from unnest(boards) as id order by id loop
    perform from private.boards
    where id = board and workspace_id = workspace and deleted_at is null for share;
    if not found then
      perform private.refuse(409, 'That board was deleted, or belongs to another workspace.');
    end if;
  end loop;
end $$;

-- Locks a screen, after the boards that it is about to be given.
create function private.edit_screen(screen uuid, boards uuid[] default '{}')
returns private.screens language plpgsql set search_path = '' as $$
declare
  workspace uuid := (select workspace_id from private.screens where id = screen);
  target private.screens;
begin
  perform private.require_role(workspace, 'editor', 'screen');
  perform private.hold_boards(workspace, boards);
  select * into target from private.screens where id = screen for no key update;
  perform private.require_role(target.workspace_id, 'editor', 'screen');
  return target;
end $$;

create function private.checked_playlist(playlist jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  entry record;
  checked jsonb := '[]';
begin
  perform private.check_list(playlist, 'playlist');
  if jsonb_array_length(playlist) > 20 then
    perform private.refuse(422, 'A playlist can hold at most 20 boards.');
  end if;
  for entry in select * from jsonb_to_recordset(playlist) as (board uuid, seconds integer) loop
    if (entry.seconds between 5 and 86400) is not true then
      perform private.refuse(422, 'A board is shown for 5 to 86,400 seconds.');
    elsif checked @> jsonb_build_array(jsonb_build_object('board', entry.board)) then
      perform private.refuse(422, 'A playlist can hold each board only once.');
    end if;
    checked := checked || to_jsonb(entry);
  end loop;
  return checked;
end $$;

create function private.end_after(seconds integer)
returns timestamptz language plpgsql set search_path = '' as $$
begin
  if seconds not between 1 and 604800 then
    perform private.refuse(422, 'The duration must be from a second to a week.');
  end if;
  return now() + make_interval(secs => seconds);
end $$;

-- Changes only the settings that are given.
create function public.update_screen(
  screen uuid,
  name text default null,
  playlist jsonb default null,
  view jsonb default null,
  theme text default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  entries jsonb := case when playlist is not null then private.checked_playlist(playlist) end;
  target private.screens;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  target := private.edit_screen(screen, array(select board from jsonb_to_recordset(entries) as (board uuid)));
  if theme not in ('dark', 'light', 'system') then
    perform private.refuse(422, 'The theme must be dark, light or system.');
  elsif jsonb_typeof(view) <> 'object' or octet_length(view::text) > 20000 then
    perform private.refuse(422, 'A screen''s filter must be an object of at most 20 kB.');
  end if;
  perform private.check_filter_depth(view, target.view);

  update private.screens as kept set
    name = private.checked_name(coalesce(update_screen.name, kept.name), 'screen'),
    playlist = coalesce(entries, kept.playlist),
    view = coalesce(update_screen.view, kept.view),
    theme = coalesce(update_screen.theme, kept.theme)
  where id = screen
  returning * into target;
  perform private.regrant(target);
  return private.publish_screen(screen, mutation);
end $$;

create function private.set_featured(screen uuid, board uuid, until timestamptz, mutation uuid default null)
returns jsonb language plpgsql set search_path = '' as $$
declare
  target private.screens;
begin
  update private.screens set featured_board_id = board, featured_until = until where id = screen
  returning * into target;
  perform private.regrant(target);
  return private.publish_screen(screen, mutation);
end $$;

-- Shows a board now: for some seconds, or else until this is called with no board.
create function public.feature_board(
  screen uuid,
  board uuid default null,
  seconds integer default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.edit_screen(screen, array_remove(array[board], null));
  return private.set_featured(screen, board, private.end_after(seconds), mutation);
end $$;

-- With no message, it takes the announcement down.
create function public.announce_on_screen(
  screen uuid,
  message text default null,
  seconds integer default 300,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_screen(screen);
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if length(message) > 200 then
    perform private.refuse(422, 'An announcement can have at most 200 characters.');
  end if;
  update private.screens
  set
    announcement = nullif(btrim(message), ''),
    announcement_until = private.end_after(coalesce(seconds, 300))
  where id = screen;
  return private.publish_screen(screen, mutation);
end $$;

create function public.identify_screen(screen uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_screen(screen);
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  update private.screens set identify_until = private.end_after(10) where id = screen;
  return private.publish_screen(screen, mutation);
end $$;

create function public.reload_screen(screen uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_screen(screen);
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  update private.screens set reloads = reloads + 1 where id = screen;
  return private.publish_screen(screen, mutation);
end $$;

create function public.revoke_screen(screen uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.screens;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  target := private.edit_screen(screen);
  perform private.set_grants(target, '{}');
  delete from private.screens where id = screen;
  delete from private.streams where id = screen;
  return private.answer(mutation, private.list_screen(target));
end $$;

grant execute on function
  public.update_screen, public.feature_board, public.announce_on_screen, public.identify_screen,
  public.reload_screen, public.revoke_screen
to authenticated;
