-- What each screen may read: its own stream, its boards, and their datasets and images. It is
-- worked out when one of those changes, so that a read costs one look in an index.
create table private.screen_grants (
  screen_id uuid references private.screens on delete cascade,
  -- A stream or a file.
  subject_id uuid,
  -- Where the stream stood when it was granted.
  after_seq bigint not null,
  primary key (screen_id, subject_id)
);

create function private.own_screen()
returns uuid language sql stable security definer set search_path = ''
return (select id from private.screens where user_id = auth.uid());
grant execute on function private.own_screen to authenticated;

alter table private.screen_grants enable row level security;
create policy "A screen sees its own grants" on private.screen_grants
for select to authenticated using (screen_id = (select private.own_screen()));
grant select on private.screen_grants to authenticated;

create policy "A screen reads the streams granted to it" on private.streams
for select to authenticated using (id in (select subject_id from private.screen_grants));

create policy "A screen sees the images granted to it" on private.files
for select to authenticated using (id in (select subject_id from private.screen_grants));

-- The log holds rows and widgets that were deleted, perhaps so that no screen would show them.
create policy "A screen reads no changes from before its grant" on private.changes
as restrictive for select to authenticated using (
  (select private.own_screen()) is null
  or seq > (select after_seq from private.screen_grants where subject_id = stream_id)
);

create policy "A screen cannot list activity" on private.board_activity
as restrictive for select to authenticated using ((select private.own_screen()) is null);

create function private.boards_named_by(screen private.screens)
returns uuid[] language sql immutable set search_path = '' as $$
  select screen.featured_board_id
    || array(select (entry ->> 'board')::uuid from jsonb_array_elements(screen.playlist) as entry);
$$;

create function private.needs_of(screen private.screens)
returns uuid[] language sql stable set search_path = '' as $$
  select array(
    select distinct need
    from private.boards
    left join private.widgets on board_id = boards.id and widgets.deleted_at is null
    cross join unnest(array[boards.id, dataset_id, file_id]) as need
    where boards.id = any (private.boards_named_by(screen)) and boards.deleted_at is null and need is not null
  ) || screen.id;
$$;

-- Leaves a screen with exactly these grants, and renames the topics of those that it loses. The
-- caller holds the screen's lock, which comes after any board's and before any stream's.
create function private.set_grants(screen private.screens, subjects uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  lost uuid[];
begin
  with withdrawn as (
    delete from private.screen_grants where screen_id = screen.id and subject_id <> all (subjects)
    returning subject_id
  )
  select array(select subject_id from withdrawn order by subject_id) into lost;
  perform private.rotate_topic(subject) from unnest(lost) as subject;

  insert into private.screen_grants (screen_id, subject_id, after_seq)
  select screen.id, subject, coalesce(streams.seq, 0)
  from unnest(subjects) as subject
  left join private.streams on streams.id = subject
  on conflict do nothing;

  if (found or lost <> '{}') and screen.user_id is not null then
    perform private.tell_access_changed(screen.user_id);
  end if;
end $$;

create function private.regrant(screen private.screens)
returns void language sql volatile set search_path = '' as $$
  select private.set_grants(screen, private.needs_of(screen));
$$;

create function private.lock_screens_showing(workspace uuid, board uuid)
returns setof private.screens language sql volatile set search_path = '' as $$
  select * from private.screens
  where workspace_id = workspace and board = any (private.boards_named_by(screens))
  order by id for no key update;
$$;

create function private.regrant_for_widget()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.regrant(screen) from private.lock_screens_showing(new.workspace_id, new.board_id) as screen;
  return null;
end $$;

create trigger regrant_for_new_widget after insert on private.widgets
for each row execute function private.regrant_for_widget();

create trigger regrant_for_changed_widget after update on private.widgets
for each row when (
  (old.dataset_id, old.file_id, old.deleted_at) is distinct from (new.dataset_id, new.file_id, new.deleted_at)
) execute function private.regrant_for_widget();

create function private.regrant_for_board()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.regrant(screen), private.publish_screen(screen.id)
  from private.lock_screens_showing(new.workspace_id, new.id) as screen;
  return null;
end $$;

create trigger regrant_for_board after update of deleted_at on private.boards
for each row execute function private.regrant_for_board();
