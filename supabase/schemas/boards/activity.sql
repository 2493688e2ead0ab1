-- Who changed what on a board. Only the latest entries are kept.
create table private.board_activity (
  id uuid primary key default gen_random_uuid(),
  board_id uuid not null references private.boards on delete cascade,
  actor_id uuid,
  -- Null when the board itself changed.
  widget_id uuid,
  -- The widget's title or the board's name, as it was afterwards.
  subject text not null,
  verbs text[] not null,
  happened_at timestamptz not null default clock_timestamp()
);
create index board_activity_board_id_happened_at_idx on private.board_activity (board_id, happened_at);

alter table private.board_activity enable row level security;
create policy "A stream's readers see its activity" on private.board_activity
for select to authenticated using (exists (select from private.streams where streams.id = board_id));

create view public.board_activity with (security_invoker) as
select id, board_id, actor_id, widget_id, subject, verbs, happened_at from private.board_activity;

grant select on private.board_activity, public.board_activity to authenticated;

-- Returns the entries to announce. One person's burst of changes to one thing makes one entry,
-- but for deleting and restoring, whose order matters.
create function private.log_activity(board uuid, widget uuid, subject text, verbs text[])
returns uuid[] language plpgsql set search_path = '' as $$
declare
  entry private.board_activity;
  dropped uuid[];
begin
  if verbs = '{}' then
    return '{}';
  end if;

  select * into entry from private.board_activity
  where board_id = board and actor_id = auth.uid() and widget_id is not distinct from widget
    and happened_at > now() - interval '2 minutes'
  order by happened_at desc limit 1;
  if found and not (entry.verbs || verbs) && '{deleted, restored}' then
    update private.board_activity set
      subject = log_activity.subject,
      verbs = entry.verbs || array(select unnest(log_activity.verbs) except select unnest(entry.verbs)),
      happened_at = default
    where id = entry.id;
    return array[entry.id];
  end if;

  insert into private.board_activity (board_id, actor_id, widget_id, subject, verbs)
  values (board, auth.uid(), widget, subject, verbs)
  returning * into entry;
  with oldest as (
    delete from private.board_activity where id in (
      select id from private.board_activity where board_id = board order by happened_at desc offset 50
    )
    returning id
  )
  select array(select id from oldest) into dropped;
  return entry.id || dropped;
end $$;
