-- Creating, changing, deleting and restoring boards.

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

-- Answers {id}.
create function public.create_board(
  workspace uuid,
  name text,
  widgets jsonb default '[]',
  default_view jsonb default '{}',
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  board private.boards;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.check_list(widgets, 'widgets');
  perform private.hold_sources(workspace, widgets);

  insert into private.boards (workspace_id, name, default_view)
  values (workspace, private.checked_name(name, 'board'), private.checked_view(default_view))
  returning * into board;
  insert into private.streams (id, workspace_id) values (board.id, workspace);
  perform private.add_widget(board, fields) from jsonb_array_elements(widgets) as fields;
  perform private.check_widget_count(board.id);
  perform private.log_activity(board.id, null, board.name, '{created}');
  return private.answer(
    mutation, private.list_board(board.id, mutation) || jsonb_build_object('id', board.id)
  );
end $$;

-- `patch` may hold "name" and keys of "default_view". It is skipped unless the board has the
-- expected values.
create function public.update_board(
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

-- Answers with the change's place in the workspace's stream, since that is where boards are listed.
create function private.set_board_deleted(board uuid, is_deleted boolean, mutation uuid)
returns jsonb language plpgsql set search_path = '' as $$
declare
  target private.boards := private.edit_board(board, even_if_deleted => true);
  widgets uuid[] := array(select id from private.widgets where board_id = board and deleted_at is null);
  activity uuid[];
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if is_deleted = (target.deleted_at is not null) then
    return private.answer(mutation, '{}');
  end if;

  update private.boards set deleted_at = case when is_deleted then now() end where id = board;
  activity := private.log_activity(
    board, null, target.name, array[case when is_deleted then 'deleted' else 'restored' end]
  );
  perform private.announce(
    board,
    private.entities('boards', board)
      || private.entities('widgets', variadic widgets)
      || private.entities('board_activity', variadic activity)
  );
  return private.list_board(board, mutation);
end $$;

create function public.delete_board(board uuid, mutation uuid default null)
returns jsonb language sql security definer set search_path = ''
return private.set_board_deleted(board, true, mutation);

create function public.restore_board(board uuid, mutation uuid default null)
returns jsonb language sql security definer set search_path = ''
return private.set_board_deleted(board, false, mutation);

grant execute on function public.create_board, public.update_board, public.delete_board, public.restore_board
to authenticated;
