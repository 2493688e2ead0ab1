-- Deleted boards and widgets can be restored for 30 days.
create function private.purge_deleted_boards() returns boolean language plpgsql set search_path = '' as $$
declare
  board private.boards;
begin
  select * into board from private.boards
  where deleted_at < now() - interval '30 days' limit 1 for update skip locked;
  if found then
    delete from private.boards where id = board.id;
    delete from private.streams where id = board.id;
    perform private.announce(board.workspace_id, private.entities('deleted_boards', board.id));
    return true;
  end if;
  delete from private.widgets where id in (
    select id from private.widgets where deleted_at < now() - interval '30 days'
    limit 1000 for update skip locked
  );
  return found;
end $$;

create function private.list_edited_boards() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.list_board(id)
  from (
    select id from private.boards where edited_at > listed_at limit 100 for no key update skip locked
  ) as edited;
  return false;
end $$;
