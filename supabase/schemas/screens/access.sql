-- What each screen may read: its own stream, its results and its boards' images. Only where there is
-- no runner does it compute for itself, and then it also reads those boards, their datasets and
-- those datasets' sources. This is worked out when one of those changes, so that a read costs one
-- look in an index.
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
  with shown as (
    select * from private.boards
    where id = any (private.boards_named_by(screen) || (screen.presentation ->> 'board')::uuid) and deleted_at is null
  ), placed as (
    select * from private.widgets where board_id in (select id from shown) and deleted_at is null
  ), to_compute (id) as (
    select id from shown
    union select dataset_id from placed
    -- A filter means nothing without the columns of the dataset that it was made on.
    union select id from private.datasets
    where workspace_id = screen.workspace_id and exists (
      select from shown
      where jsonb_path_query_array(jsonb_build_array(screen.view, default_view), '$[*].filters[*].dataset')
        ? datasets.id::text
    )
  )
  select array_remove(array(
    select file_id from placed
    union select private.with_sources(array(select id from to_compute)) where not private.has_runner()
  ) || array[screen.id, (private.audience_of(screen.id)).id, (private.presented_audience(screen)).id], null);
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
returns void language plpgsql set search_path = '' as $$
begin
  perform private.set_grants(screen, private.needs_of(screen));
  perform private.aim_audience(screen.id, array_remove(private.boards_named_by(screen), null), screen.view);
end $$;

-- The first runner to check in calls this, and screens lose their rows. Nothing but an operator
-- calls it with false, so that an outage never widens what a screen can read.
create function private.set_has_runner(has boolean) returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set has_runner = has where is_only_row;
  perform private.regrant(screen), private.publish_screen(screen.id)
  from private.screens as screen
  where id in (select id from private.screens order by id for no key update);
end $$;

create function private.add_screen_audience()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  perform private.add_audience(new.workspace_id, 'screen', new.id, '{}');
  return null;
end $$;

create trigger add_screen_audience after insert on private.screens
for each row execute function private.add_screen_audience();

create trigger drop_audience after delete on private.screens
for each row execute function private.drop_audience();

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

create trigger regrant_for_board after update on private.boards
for each row when ((old.deleted_at, old.default_view) is distinct from (new.deleted_at, new.default_view))
execute function private.regrant_for_board();

create function private.regrant_for_source()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  -- None while the workspace itself is being deleted.
  workspace constant uuid := (select id from private.workspaces where id = coalesce(new.workspace_id, old.workspace_id));
begin
  perform private.regrant(screen) from private.screens as screen
  where not private.has_runner()
    and id in (select id from private.screens where workspace_id = workspace order by id for no key update);
  return null;
end $$;

create trigger regrant_for_source after insert or delete on private.dataset_sources
for each row execute function private.regrant_for_source();
