-- A board has a stream of its own, which carries the board, its widgets and its activity. The
-- workspace's stream lists it too.
create table private.boards (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  name text not null,
  -- The filters and date range that the board opens with.
  default_view jsonb not null default '{}',
  created_at timestamptz not null default now(),
  edited_at timestamptz not null default now(),
  -- When the workspace's stream last heard of it; by the clock, as for a dataset.
  listed_at timestamptz not null default now(),
  -- A deleted board or widget can be restored until maintain() purges it.
  deleted_at timestamptz,
  -- The stream of its comments.
  discussion_id uuid not null default gen_random_uuid(),
  unique (workspace_id, id)
);

-- The app knows the kinds and their settings; the database only keeps them. Positions may
-- overlap, since people move widgets at the same time: every browser resolves them alike.
create table private.widgets (
  id uuid primary key,
  workspace_id uuid not null references private.workspaces on delete cascade,
  board_id uuid not null,
  kind text not null,
  title text not null,
  dataset_id uuid,
  file_id uuid,
  config jsonb not null,
  x integer not null,
  y integer not null,
  w integer not null,
  h integer not null,
  deleted_at timestamptz,
  foreign key (workspace_id, board_id) references private.boards (workspace_id, id) on delete cascade,
  foreign key (workspace_id, dataset_id) references private.datasets (workspace_id, id)
    on delete set null (dataset_id),
  foreign key (workspace_id, file_id) references private.files (workspace_id, id)
    on delete set null (file_id)
);
create index widgets_board_id_idx on private.widgets (board_id);
create index widgets_workspace_id_dataset_id_idx on private.widgets (workspace_id, dataset_id);
create index widgets_workspace_id_file_id_idx on private.widgets (workspace_id, file_id);

alter table private.boards enable row level security;
create policy "A stream's readers see its board" on private.boards
for select to authenticated using (exists (select from private.streams where streams.id = boards.id));

alter table private.widgets enable row level security;
create policy "A stream's readers see its widgets" on private.widgets
for select to authenticated using (
  deleted_at is null and exists (select from private.streams where streams.id = board_id)
);

create view public.boards with (security_invoker) as
select
  id, workspace_id, name, default_view, created_at, edited_at,
  -- Enough to draw a thumbnail.
  (
    select coalesce(jsonb_agg(shape order by shape.id), '[]')
    from (
      select id, kind, x, y, w, h from private.widgets where board_id = boards.id and deleted_at is null
    ) as shape
  ) as outline,
  discussion_id
from private.boards
where deleted_at is null;

create view public.deleted_boards with (security_invoker) as
select id, workspace_id, name, deleted_at from private.boards where deleted_at is not null;

create view public.widgets with (security_invoker) as
select
  widgets.id, widgets.workspace_id, board_id, kind, title, dataset_id, file_id,
  files.storage_key, config, x, y, w, h
from private.widgets
join private.boards on boards.id = board_id
left join private.files on files.id = file_id
where widgets.deleted_at is null and boards.deleted_at is null;

grant select
on private.boards, private.widgets, public.boards, public.deleted_boards, public.widgets
to authenticated;

-- Every write to a board holds this lock, and takes it before any stream's.
create function private.edit_board(id uuid, even_if_deleted boolean default false)
returns private.boards language plpgsql set search_path = '' as $$
declare
  board private.boards;
begin
  select * into board from private.boards
  where boards.id = edit_board.id and (deleted_at is null or even_if_deleted)
  for no key update;
  perform private.require_role(board.workspace_id, 'editor', 'board');
  return board;
end $$;

-- Tells the workspace's list of boards.
create function private.list_board(board uuid, mutation uuid default null)
returns jsonb language plpgsql set search_path = '' as $$
declare
  workspace uuid;
begin
  update private.boards set listed_at = clock_timestamp() where id = board
  returning workspace_id into workspace;
  return private.announce(
    workspace, private.entities('boards', board) || private.entities('deleted_boards', board), mutation
  );
end $$;

-- Tells the boards that used a dataset or a file, which the foreign keys alone would not.
create function private.release_source()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  board uuid;
  released uuid[];
begin
  for board in
    select id from private.boards
    where id in (
      select board_id from private.widgets
      where workspace_id = old.workspace_id and old.id in (dataset_id, file_id)
    )
    order by id for no key update
  loop
    with changed as (
      update private.widgets
      set dataset_id = nullif(dataset_id, old.id), file_id = nullif(file_id, old.id)
      where board_id = board and old.id in (dataset_id, file_id)
      returning id
    )
    select array(select id from changed) into released;
    perform private.announce(board, private.entities('widgets', variadic released));
  end loop;
  return old;
end $$;

create trigger release_source before delete on private.datasets
for each row execute function private.release_source();
create trigger release_source before delete on private.files
for each row execute function private.release_source();
