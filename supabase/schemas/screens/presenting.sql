-- A screen that a presenter takes along is a second audience, under the presenter's view, so its
-- playlist's results are ready for its return. Its `presentation` is {audience, presenter, name,
-- board, widget, isEnlarged, until}, where `audience` is that one's subject.

create function private.presented_audience(screen private.screens) returns private.audiences
language sql stable set search_path = '' as $$
  select * from private.audiences where subject_id = (screen.presentation ->> 'audience')::uuid
$$;

create function private.set_presentation(screen private.screens, presentation jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  left_behind constant uuid := (private.presented_audience(screen)).id;
begin
  update private.screens set presentation = set_presentation.presentation where id = screen.id returning * into screen;
  perform private.regrant(screen);
  delete from private.streams where id = left_behind and id is distinct from (private.presented_audience(screen)).id;
  return private.publish_screen(screen.id);
end $$;

-- Shows a board under a view for the next 20 seconds, so a presenter repeats it. `widget` is the one
-- to keep in sight, or to show alone if `enlarged`. With no board, it ends the caller's presentation.
create function public.present_on_screen(
  screen uuid, board uuid default null, view jsonb default '{}', widget uuid default null, enlarged boolean default false
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.screens := private.edit_screen(screen, array_remove(array[board], null));
  is_own constant boolean := coalesce(target.presentation ->> 'presenter' = auth.uid()::text, false);
  subject constant uuid := case when is_own then (target.presentation ->> 'audience')::uuid else gen_random_uuid() end;
begin
  if board is null then
    return case when is_own then private.set_presentation(target, null) else '{}' end;
  end if;
  view := private.checked_view(view) || '{"isPresented": true}';
  if not is_own then
    perform private.require_runner('Presentations on a screen');
    perform private.add_audience(target.workspace_id, 'screen', subject, '{}');
  end if;
  perform private.aim_audience(subject, array[board], view);
  return private.set_presentation(target, jsonb_strip_nulls(jsonb_build_object(
    'audience', subject, 'presenter', auth.uid(), 'name', private.own_name(), 'board', board,
    'widget', widget, 'isEnlarged', enlarged, 'until', now() + interval '20 seconds'
  )));
end $$;

create function public.read_presented_results(after bigint default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  audience private.audiences;
begin
  select presented.* into audience from private.screens, private.presented_audience(screens) as presented
  where user_id = auth.uid();
  if audience.id is null then
    perform private.refuse(404, 'Nobody is presenting on this screen.');
  end if;
  perform private.note_watching(audience);
  return private.read_results(audience, after);
end $$;

grant execute on function public.present_on_screen, public.read_presented_results to authenticated;

-- The screen has gone back to its playlist by itself. This takes away its access.
create function private.end_presentations() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.set_presentation(screens, null) from private.screens where id in (
    select id from private.screens where (presentation ->> 'until')::timestamptz < now()
    limit 100 for no key update skip locked
  );
  return false;
end $$;

create function private.drop_presented_audience()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  delete from private.streams where id = (private.presented_audience(old)).id;
  return null;
end $$;

create trigger drop_presented_audience after delete on private.screens
for each row execute function private.drop_presented_audience();
