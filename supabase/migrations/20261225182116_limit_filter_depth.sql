-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.checked_view;

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Looks through a view or a widget's settings. A key that is as it was before passes, because
-- deeper filters were once taken, and must not block other changes.
create function private.check_filter_depth(settings jsonb, before jsonb)
returns void language plpgsql set search_path = '' as $$
begin
  -- A group's members lie two levels of JSON below it.
  if exists (
    select from jsonb_each(settings)
    where value is distinct from before -> key and value @? 'strict $.**{0 to 8}
      ? (exists (@.all) || exists (@.any)).**{40} ? (exists (@.all) || exists (@.any))'
  ) then
    perform private.refuse(422, 'A filter can nest its groups at most 20 deep.');
  end if;
end $$;

create function private.checked_view(view jsonb, before jsonb default null)
returns jsonb language plpgsql set search_path = '' as $$
begin
  if jsonb_typeof(view) is distinct from 'object' or octet_length(view::text) > 100000 then
    perform private.refuse(422, 'A board''s default filters must be an object of at most 100 kB.');
  end if;
  perform private.check_filter_depth(view, before);
  return view;
end $$;

-- `patch` may hold "name" and keys of "default_view". It is skipped unless the board has the
-- expected values.
create or replace function public.update_board(
  board uuid,
  patch jsonb,
  expected jsonb default '{}',
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  before private.boards := private.edit_board(board);
  after private.boards := jsonb_populate_record(before, private.patched(to_jsonb(before), patch));
  activity uuid[];
  answer jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if not private.holds(to_jsonb(before), expected) then
    return private.answer(mutation, '{}');
  end if;

  update private.boards set
    name = private.checked_name(after.name, 'board'),
    default_view = private.checked_view(after.default_view, before.default_view),
    edited_at = clock_timestamp()
  where id = board
  returning * into after;
  activity := private.log_activity(board, null, after.name, array_remove(array[
    case when before.name <> after.name then 'renamed' end,
    case when before.default_view <> after.default_view then 'filtered' end
  ], null));
  answer := private.announce(
    board,
    private.entities('boards', board) || private.entities('board_activity', variadic activity),
    mutation
  );
  perform private.list_board(board);
  return answer;
end $$;

create or replace function private.add_widget(board private.boards, fields jsonb)
returns private.widgets language plpgsql set search_path = '' as $$
declare
  widget private.widgets := jsonb_populate_record(
    null::private.widgets, '{"title": "", "config": {}, "x": 0, "y": 0, "w": 4, "h": 4}' || fields
  );
begin
  perform private.check_widget(widget);
  perform private.check_filter_depth(widget.config, null);
  widget.config := private.patched('{"config": {}}', jsonb_build_object('config', widget.config)) -> 'config';
  insert into private.widgets (id, workspace_id, board_id, kind, title, dataset_id, file_id, config, x, y, w, h)
  values (
    coalesce(widget.id, gen_random_uuid()), board.workspace_id, board.id, widget.kind, widget.title,
    widget.dataset_id, widget.file_id, widget.config, widget.x, widget.y, widget.w, widget.h
  ) returning * into widget;
  return widget;
end $$;

-- Returns the activity entries to announce. A deleted widget takes patches too, so that nothing
-- is missing if it is restored.
create or replace function private.patch_widget(board uuid, patch jsonb)
returns uuid[] language plpgsql set search_path = '' as $$
declare
  before private.widgets;
  after private.widgets;
  fields jsonb;
begin
  select * into before from private.widgets where id = (patch ->> 'id')::uuid and board_id = board;
  if not found then
    perform private.refuse(409, 'That widget is no longer on this board.');
  end if;
  fields := to_jsonb(before) || jsonb_build_object('deleted', before.deleted_at is not null);
  if not private.holds(fields, patch -> 'expected') then
    return '{}';
  end if;

  fields := private.patched(fields, patch -> 'set');
  after := jsonb_populate_record(before, fields);
  after.deleted_at := case when fields -> 'deleted' = 'true' then coalesce(before.deleted_at, now()) end;
  perform private.check_widget(after);
  perform private.check_filter_depth(after.config, before.config);
  update private.widgets set
    kind = after.kind, title = after.title, dataset_id = after.dataset_id, file_id = after.file_id,
    config = after.config, x = after.x, y = after.y, w = after.w, h = after.h,
    deleted_at = after.deleted_at
  where id = before.id;

  if patch -> 'incidental' = 'true' then
    return '{}';
  end if;
  return private.log_activity(board, before.id, after.title, private.widget_verbs(before, after));
end $$;

-- Changes only the settings that are given.
create or replace function public.update_screen(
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

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
