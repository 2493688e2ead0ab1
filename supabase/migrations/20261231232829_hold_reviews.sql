-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.plan_writes;
drop function private.put_in_inbox;
drop function private.write_feed_rows;
drop function private.write_records;
drop function private.write_within_limit;
drop function private.check_keys_free;
drop function private.check_writes;
drop function private.note_overlaps;
drop type private.record_write;

-- By hand: changes to existing tables and enums.
alter table private.boards add discussion_id uuid not null default gen_random_uuid();
alter table private.datasets add notes jsonb not null default '[]';
alter table private.inbox_messages add comment_id uuid, add mail_at timestamptz;
alter table private.record_versions add trail jsonb, alter trail set statistics 0;
alter table private.screens add presentation jsonb;
-- End of the part by hand.

-- A board's comments have a stream of their own, its discussion, which is never granted to a screen.
create table private.comments (
  id uuid primary key,
  board_id uuid not null references private.boards on delete cascade,
  discussion_id uuid not null,
  -- The comment that began its thread, unless it is that one.
  thread_id uuid references private.comments on delete cascade,
  -- These have no foreign keys, since a comment outlasts its widget and its author.
  widget_id uuid,
  author_id uuid not null,
  author_name text not null,
  -- Empty once deleted, if it has replies.
  body text not null,
  -- What its author was looking at. The database only keeps it.
  seen jsonb,
  mentions uuid[] not null,
  -- By the clock and under the discussion's lock, so that none appears behind one that has been read.
  created_at timestamptz not null default clock_timestamp(),
  edited_at timestamptz,
  resolved_by text
);

alter table private.comments enable row level security;

-- How far each member has read a board's comments. Nobody else can tell.
create table private.comment_readers (
  board_id uuid references private.boards on delete cascade,
  user_id uuid references private.profiles on delete cascade,
  read_until timestamptz not null,
  primary key (board_id, user_id)
);

alter table private.comment_readers enable row level security;

create or replace view public.boards with (security_invoker) as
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

create index comments_board_id_idx on private.comments (board_id);

create index comments_discussion_id_idx on private.comments (discussion_id);

create index comments_thread_id_idx on private.comments (thread_id);

create policy "A stream's readers see its comments" on private.comments
for select to authenticated using (exists (select from private.streams where streams.id = discussion_id));

create view public.comments with (security_invoker) as
select
  id, board_id, discussion_id, thread_id, widget_id, author_id, author_name, body, seen, mentions,
  created_at, edited_at, resolved_by
from private.comments;

create function private.keep_discussion()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  if tg_op = 'INSERT' then
    insert into private.streams (id, workspace_id) values (new.discussion_id, new.workspace_id);
  else
    delete from private.streams where id = old.discussion_id;
  end if;
  return null;
end $$;

create trigger keep_discussion after insert or delete on private.boards
for each row execute function private.keep_discussion();

-- Any member may. A discussion's lock is its stream's.
create function private.join_discussion(board uuid) returns private.boards language plpgsql set search_path = '' as $$
declare
  discussed private.boards;
begin
  select * into discussed from private.boards where id = board and deleted_at is null for key share;
  perform private.require_role(discussed.workspace_id, 'viewer', 'board');
  perform from private.streams where id = discussed.discussion_id for no key update;
  return discussed;
end $$;

create function private.find_comment(board uuid, comment uuid) returns private.comments language plpgsql set search_path = '' as $$
declare
  wanted private.comments;
begin
  select * into wanted from private.comments where id = comment and board_id = board;
  if not found then
    perform private.refuse(409, 'That comment has been deleted.');
  end if;
  return wanted;
end $$;

create function private.checked_body(body text) returns text language plpgsql set search_path = '' as $$
begin
  body := btrim(coalesce(body, ''), e' \t\r\n');
  if body = '' then
    perform private.refuse(422, 'A comment needs some text.');
  elsif length(body) > 2000 then
    perform private.refuse(422, 'A comment can have at most 2,000 characters.');
  end if;
  return body;
end $$;

-- A reply opens its thread again. `id` lets a client show the comment before it is stored.
create function public.add_comment(
  board uuid,
  body text,
  widget uuid default null,
  reply_to uuid default null,
  seen jsonb default null,
  id uuid default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  thread uuid;
  added private.comments;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  body := private.checked_body(body);
  if jsonb_typeof(seen) <> 'object' or octet_length(seen::text) > 30000 then
    perform private.refuse(422, 'The view that a comment keeps must be an object of at most 30 kB.');
  elsif (select count(*) from private.comments where board_id = board) >= 5000 then
    perform private.refuse(413, 'A board can have at most 5,000 comments. Delete some, or go on in a copy of the board.');
  elsif exists (select from private.comments where comments.id = add_comment.id) then
    perform private.refuse(409, 'There is already a comment with that id.');
  elsif reply_to is not null then
    select coalesce(replied.thread_id, replied.id) into thread from private.find_comment(board, reply_to) as replied;
    update private.comments set resolved_by = null where comments.id = thread;
  end if;

  insert into private.comments (id, board_id, discussion_id, thread_id, widget_id, author_id, author_name, body, seen, mentions)
  values (
    coalesce(id, gen_random_uuid()), board, target.discussion_id, thread, widget, auth.uid(), private.own_name(),
    body, seen, private.mentioned_in(body, target.workspace_id)
  ) returning * into added;
  perform private.tell_mentioned(target, added, '{}');
  return private.announce(
    target.discussion_id, private.entities('comments', variadic array_remove(array[added.id, thread], null)),
    mutation, jsonb_build_object('id', added.id)
  );
end $$;

create function public.edit_comment(board uuid, comment uuid, body text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  before private.comments;
  after private.comments;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  before := private.find_comment(board, comment);
  if before.author_id <> auth.uid() then
    perform private.refuse(403, 'Only its author can edit a comment.');
  elsif before.body = '' then
    perform private.refuse(409, 'That comment has been deleted.');
  end if;
  update private.comments set
    body = private.checked_body(edit_comment.body), edited_at = now(),
    mentions = private.mentioned_in(edit_comment.body, target.workspace_id)
  where id = comment returning * into after;
  perform private.tell_mentioned(target, after, before.mentions);
  return private.announce(target.discussion_id, private.entities('comments', comment), mutation);
end $$;

-- Any member can close a thread, or open it again.
create function public.resolve_comment(board uuid, comment uuid, resolved boolean default true, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  thread uuid;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select coalesce(thread_id, id) into thread from private.find_comment(board, comment);
  update private.comments set resolved_by = case when resolved then coalesce(resolved_by, private.own_name()) end
  where id = thread;
  return private.announce(target.discussion_id, private.entities('comments', thread), mutation);
end $$;

-- For its author, or an owner. Others' replies to it stay.
create function public.delete_comment(board uuid, comment uuid, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.boards := private.join_discussion(board);
  doomed private.comments;
  touched uuid[];
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  select * into doomed from private.comments where id = comment and board_id = board;
  if doomed.author_id <> auth.uid() and private.role_in(target.workspace_id) <> 'owner' then
    perform private.refuse(403, 'Only its author or an owner can delete a comment.');
  end if;
  touched := array_remove(array[doomed.id, doomed.thread_id], null);

  update private.comments set body = '', mentions = '{}' where id = doomed.id returning * into doomed;
  perform private.tell_mentioned(target, doomed, '{}');
  delete from private.comments as emptied
  where id = any (touched) and body = ''
    and not exists (select from private.comments where thread_id = emptied.id and body <> '');
  return private.announce(target.discussion_id, private.entities('comments', variadic touched), mutation);
end $$;

-- Each @ names the members whose name, first name or address is the longest that follows it.
create function private.mentioned_in(body text, workspace uuid) returns uuid[] language sql stable set search_path = ''
begin atomic
  select array(
    select distinct user_id from (
      select user_id, rank() over (partition by place order by length(handle) desc)
      from regexp_split_to_table(lower(body), '(?<![[:alnum:]])@') with ordinality as parts (part, place)
      cross join private.members
      join private.profiles on profiles.id = user_id
      cross join unnest(array[lower(name), lower(split_part(name, ' ', 1)), lower(email)]) as handle
      where workspace_id = workspace and place > 1 and handle <> ''
        and starts_with(part, handle) and substr(part, length(handle) + 1, 1) !~ '[[:alnum:]]'
    ) as named
    where rank = 1 order by user_id
  );
end;

-- Keeps the inbox of each member that a comment mentions in step with it. `told` have had their message.
create function private.tell_mentioned(board private.boards, comment private.comments, told uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  message constant jsonb := jsonb_build_object(
    'type', 'mention', 'title', format('%s mentioned you on “%s”', comment.author_name, board.name),
    'lines', string_to_array(comment.body, e'\n'), 'path', format('/boards/%s?comment=%s', board.id, comment.id)
  );
  inbox private.destinations;
begin
  for inbox in
    select * from private.destinations
    where workspace_id = board.workspace_id and kind = 'inbox' and user_id <> comment.author_id and (
      user_id = any (comment.mentions) or user_id in (select user_id from private.inbox_messages where comment_id = comment.id)
    ) order by id
  loop
    if inbox.user_id <> all (comment.mentions) then
      delete from private.inbox_messages where comment_id = comment.id and user_id = inbox.user_id;
    elsif inbox.user_id = any (told) then
      update private.inbox_messages set content = message where comment_id = comment.id and user_id = inbox.user_id;
    else
      perform private.put_in_inbox(inbox, message, comment.id);
      update private.destinations set sent_at = clock_timestamp() where id = inbox.id;
    end if;
    -- Writers lock the workspace's stream last, and the discussion's is held already.
    perform private.announce(board.workspace_id, private.entities('destinations', inbox.id));
  end loop;
end $$;

create function private.mail_unread_mentions() returns boolean language plpgsql set search_path = '' as $$
declare
  mention private.inbox_messages;
begin
  for mention in
    update private.inbox_messages set mail_at = null
    where id in (select id from private.inbox_messages where mail_at < now() limit 100 for no key update skip locked)
    returning *
  loop
    perform private.post(mention.workspace_id, array[id], mention.content) from private.destinations
    where workspace_id = mention.workspace_id and user_id = mention.user_id and kind = 'email' and not mention.is_read;
  end loop;
  return found;
end $$;

create index comment_readers_user_id_idx on private.comment_readers (user_id);

create policy "Members see how far they have read" on private.comment_readers
for select to authenticated using (
  user_id = (select auth.uid()) and exists (select from private.streams where streams.id = board_id)
);

create view public.read_comments with (security_invoker) as
select board_id as id, read_until from private.comment_readers;

-- `up_to` is the `created_at` of the newest that was on show. Mentions up to then are not mailed.
create function public.mark_comments_read(board uuid, up_to timestamptz)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace constant uuid := (select workspace_id from private.boards where id = board);
begin
  perform private.require_role(workspace, 'viewer', 'board');
  insert into private.comment_readers as kept (board_id, user_id, read_until)
  values (board, auth.uid(), least(up_to, clock_timestamp()))
  on conflict (board_id, user_id) do update set read_until = greatest(kept.read_until, excluded.read_until);

  update private.inbox_messages set is_read = true
  where user_id = auth.uid() and workspace_id = workspace and not is_read
    and comment_id in (select id from private.comments where board_id = board and created_at <= up_to);
  perform private.announce(workspace, private.entities('destinations', id))
  from private.destinations where found and user_id = auth.uid() and workspace_id = workspace and kind = 'inbox';
  return jsonb_build_object('id', board);
end $$;

create or replace view public.datasets with (security_invoker) as
select
  id, datasets.workspace_id, name, columns, key_columns, cadence_seconds,
  keep_rows, keep_days, keep_days_column, row_count, generation,
  created_at, updated_at, refused_at, seq, topic, delivered_at, former_names, part_column, parts, metrics,
  restored_at, notes
from private.datasets
join private.streams using (id)
where not is_draft;

create function private.checked_day(given text, name text) returns date language plpgsql set search_path = '' as $$
begin
  if coalesce(given, '') ~ '^\d{4}-\d\d-\d\d$' then
    return given::date;
  end if;
  raise invalid_datetime_format;
exception when invalid_datetime_format or datetime_field_overflow then
  perform private.refuse(422, format('A note''s "%s" must be a day, such as 2026-03-09.', name));
end $$;

create function private.patched_note(dataset private.datasets, before jsonb, patch jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  note constant jsonb := jsonb_strip_nulls(before || patch);
  words constant text := btrim(regexp_replace(coalesce(note ->> 'text', ''), '\s+', ' ', 'g'));
  first_day constant date := private.checked_day(note ->> 'from', 'from');
  last_day constant date := case when note ? 'to' then private.checked_day(note ->> 'to', 'to') end;
begin
  if length(words) not between 1 and 120 then
    perform private.refuse(422, 'A note needs a text of at most 120 characters.');
  elsif last_day < first_day then
    perform private.refuse(422, 'A note cannot end before it begins.');
  elsif jsonb_typeof(note -> 'is_public') <> 'boolean' then
    perform private.refuse(422, 'A note''s "is_public" must be true or false.');
  elsif patch ->> 'series' is not null then
    perform private.require_column(dataset, note #>> '{series, column}', '{text}', 'for a series');
    if jsonb_typeof(note #> '{series, value}') is distinct from 'string' or length(note #>> '{series, value}') not between 1 and 200 then
      perform private.refuse(422, 'A note''s series needs a value of its column, of at most 200 characters.');
    end if;
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'id', before -> 'id', 'author', before -> 'author', 'text', words, 'from', first_day, 'to', nullif(last_day, first_day),
    'is_public', coalesce(note -> 'is_public', 'false'),
    'series', case when note ? 'series' then
      jsonb_build_object('column', note #> '{series, column}', 'value', note #> '{series, value}')
    end
  ));
end $$;

-- With an id, changes the fields that are given. Null takes one away.
create function public.save_note(dataset uuid, note jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target constant private.datasets := private.edit_dataset(dataset);
  place integer;
  saved jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if jsonb_typeof(note) is distinct from 'object' then
    perform private.refuse(400, 'The note must be an object with a "text" and a "from".');
  end if;
  select number - 1 into place from jsonb_array_elements(target.notes) with ordinality as listed (item, number)
  where item ->> 'id' = note ->> 'id';
  if place is null and note ->> 'id' is not null then
    perform private.refuse(409, 'That note has been deleted.');
  elsif place is null and jsonb_array_length(target.notes) >= 200 then
    perform private.refuse(413, 'A dataset can have at most 200 notes. Delete some old ones.');
  end if;

  saved := private.patched_note(target, coalesce(
    target.notes -> place, jsonb_build_object('id', gen_random_uuid(), 'author', private.own_name())
  ), note);
  update private.datasets
  set notes = case when place is null then notes || saved else jsonb_set(notes, array[place::text], saved) end
  where id = dataset;
  return private.answer(mutation, private.publish_dataset(dataset, '{}', mutation) || jsonb_build_object('id', saved -> 'id'));
end $$;

-- Safe to repeat.
create function public.delete_note(dataset uuid, note uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  perform private.edit_dataset(dataset);
  update private.datasets set notes = jsonb_path_query_array(notes, '$[*] ? (@.id != $id)', jsonb_build_object('id', note))
  where id = dataset;
  return private.publish_dataset(dataset);
end $$;

create type private.record_write as (
  record_id bigint,
  patch jsonb,
  cells jsonb,
  hand_edits jsonb,
  -- A running import's claim on the record, which passes to the new version.
  died integer,
  is_new boolean,
  is_changed boolean,
  trail jsonb
);

create function private.former_cells(before jsonb, after jsonb) returns jsonb language sql immutable
return (
  select coalesce(jsonb_object_agg(id, before -> id), '{}') from jsonb_object_keys(before || after) as id
  where before -> id is distinct from after -> id
);

-- The trail of the version that takes the place of `existing`, with at most `most` steps.
create function private.next_trail(
  existing private.record_versions, generation integer, was jsonb, step jsonb, most integer
) returns jsonb language sql immutable as $$
  select case
    when existing.record_id is null then jsonb_build_array(step)
    when existing.born < generation then jsonb_build_array(step || jsonb_build_object('was', was, 'follows', true))
    when existing.trail is null then jsonb_build_array(step || jsonb_build_object('was', was, 'since', existing.written_at))
    when most = 1 or octet_length(existing.trail::text) > 20000 then jsonb_build_array(step || jsonb_build_object('was', was))
    when jsonb_array_length(existing.trail) < most then existing.trail || (step || jsonb_build_object('was', was))
    else existing.trail - 0 || (step || jsonb_build_object('was', was))
  end
$$;

-- What each of `rows` does to its record; one without an "id" adds a record.
create function private.plan_writes(dataset private.datasets, rows jsonb, by_hand boolean, writer text default null)
returns private.record_write[] language sql stable set search_path = '' as $$
  select array(
    select (
      coalesce(
        given_id, dataset.last_record_id + count(*) filter (where given_id is null) over (order by place)
      ),
      patch,
      merged,
      case when by_hand then coalesce(existing.hand_edits, '{}') || patch else existing.hand_edits end,
      existing.died,
      existing.record_id is null,
      (merged, private.key_of(merged, dataset.key_columns)) is distinct from (stored, existing.key),
      private.next_trail(
        existing, dataset.generation, case when stored is not null then private.former_cells(stored, merged) end,
        jsonb_build_object('at', now(), 'by', writer),
        -- A bulk write would otherwise multiply the size of a dataset.
        case when jsonb_array_length(rows) > 1000 then 1 else 10 end
      )
    )::private.record_write
    from jsonb_array_elements(rows) with ordinality as incoming (item, place)
    cross join lateral (select (item ->> 'id')::bigint, item - 'id') as given (given_id, patch)
    left join private.record_with_id(dataset.id, dataset.generation, given_id) as existing on true
    cross join lateral cast(existing.cells_json as jsonb) as stored
    cross join lateral jsonb_strip_nulls(coalesce(stored, '{}') || patch) as merged
    order by place
  );
$$;

create function private.check_writes(dataset private.datasets, writes private.record_write[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse(409, 'A row that this change writes to has been deleted.')
  from unnest(writes) where is_new and record_id <= dataset.last_record_id;

  perform private.refuse(409, 'This change writes to one row twice.')
  from unnest(writes) group by record_id having count(*) > 1;
end $$;

-- Call this once the records being rewritten are retired, so that two may swap their keys.
create function private.check_keys_free(dataset private.datasets, writes private.record_write[])
returns void language plpgsql set search_path = '' as $$
begin
  perform private.refuse_cell(place, private.key_names(dataset.columns, dataset.key_columns), format(
    'Another row already has the key %s (%s).',
    private.describe_key(cells, dataset.key_columns),
    private.key_names(dataset.columns, dataset.key_columns)
  ))
  from (
    select
      cells, ordinality as place, new_key,
      row_number() over (partition by new_key order by ordinality) as nth
    from unnest(writes) with ordinality, private.key_of(cells, dataset.key_columns) as new_key
    where is_changed and new_key is not null
  ) as keyed
  where nth > 1 or exists (select from private.record_with_key(dataset.id, dataset.generation, new_key));
end $$;

-- Writes rows that have passed private.check_cells, and returns the change: {put, remove, added}.
-- The caller holds the dataset's lock.
create function private.write_records(
  dataset private.datasets, rows jsonb, removals bigint[], by_hand boolean, writer text default null
) returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  writes private.record_write[];
  added bigint[];
  removed bigint[];
begin
  if dataset.import_id is not null then
    perform private.withdraw_from_import(dataset, removals);
  end if;
  removed := private.retire_records(dataset, removals);

  perform private.refuse(409, 'A row that this change writes to does not exist.')
  from jsonb_array_elements(rows) as item where (item ->> 'id')::bigint > dataset.last_record_id;
  writes := private.plan_writes(dataset, rows, by_hand, writer);
  perform private.check_writes(dataset, writes);
  added := array(select record_id from unnest(writes) where is_new);
  perform private.check_row_limit(dataset.row_count + cardinality(added) - cardinality(removed));

  perform private.retire_records(
    dataset, array(select record_id from unnest(writes) where is_changed and not is_new)
  );
  perform private.check_keys_free(dataset, writes);
  insert into private.record_versions (dataset_id, record_id, born, died, key, cells_json, hand_edits, dated, trail)
  select
    dataset.id, record_id, dataset.generation, died,
    private.key_of(cells, dataset.key_columns), cells::text, hand_edits,
    private.date_of(dataset, cells::text, now()), trail
  from unnest(writes) where is_changed;
  if dataset.import_id is not null then
    perform private.note_overlaps(dataset, writes);
  end if;

  update private.datasets set
    row_count = row_count + cardinality(added) - cardinality(removed),
    last_record_id = last_record_id + cardinality(added)
  where id = dataset.id;
  return jsonb_build_object(
    'put', (
      select coalesce(jsonb_agg(jsonb_build_array(record_id, cells)), '[]')
      from unnest(writes) where is_changed
    ),
    'remove', removed,
    'added', added
  );
end $$;

-- Each of `rows` patches the record that its "id" names, or else adds one. The answer's `ids` are
-- those of the added records, in order.
create or replace function public.edit_records(
  dataset uuid,
  rows jsonb default '[]',
  remove bigint[] default '{}',
  by_hand boolean default true,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  change jsonb;
begin
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.check_cells(rows, target.columns);
  if jsonb_array_length(rows) + cardinality(remove) > 50000 then
    perform private.refuse(413, 'One edit can change at most 50,000 rows. Import a file instead.');
  end if;

  change := private.write_records(target, rows, remove, by_hand, private.own_name());
  if target.part_column is not null and not by_hand then
    perform private.note_deliveries(
      target, private.parts_among(jsonb_path_query_array(change, '$.put[*][1]') || rows, target.part_column),
      private.own_name(), null
    );
  end if;
  return private.answer(
    mutation,
    private.publish_records(target, change, by_hand, mutation) || jsonb_build_object('ids', change -> 'added')
  );
end $$;

-- Writes a feed's rows, of which `matched` name records, and removes the oldest in the same change.
-- Those may be among the rows just written, which then never show.
create function private.write_within_limit(dataset private.datasets, rows jsonb, matched bigint[], writer text)
returns jsonb language plpgsql set search_path = '' as $$
declare
  can_trim boolean := private.can_trim(dataset);
  change jsonb;
  surplus bigint[];
begin
  perform private.renew_records(dataset, matched);
  -- The most rows that any dataset holds is checked once the oldest have gone.
  dataset.row_count := case when can_trim then 0 else dataset.row_count end;
  change := private.write_records(dataset, rows, '{}', by_hand => false, writer => writer);
  if not can_trim then
    return change;
  end if;

  dataset := private.lock_dataset(dataset.id);
  surplus := private.surplus_records(
    dataset, private.step_weight() + pg_column_size(rows) + jsonb_array_length(rows) * private.weight_of('')
  );
  if surplus = '{}' then
    return change;
  end if;
  perform private.write_records(dataset, '[]', surplus, by_hand => false);
  return change || jsonb_build_object(
    'put', array(
      select row from jsonb_array_elements(change -> 'put') as row where (row ->> 0)::bigint <> all (surplus)
    ),
    'added', array(
      select id from jsonb_array_elements(change -> 'added') as id where id::bigint <> all (surplus)
    ),
    'remove', array(select unnest(surplus) except select jsonb_array_elements(change -> 'added')::bigint)
  );
end $$;

-- {column: [before, after]}.
create function private.cell_changes(was jsonb, cells jsonb) returns jsonb language sql immutable set search_path = ''
return (select jsonb_object_agg(key, jsonb_build_array(value, cells -> key)) from jsonb_each(was));

-- The version that one took the place of. A replace gives a row a new id, and then its key tells.
create function private.version_before(
  dataset private.datasets, version private.record_versions, cells jsonb, import private.imports
) returns private.record_versions language sql stable set search_path = '' as $$
  select * from private.record_with_id(dataset.id, version.born - 1, version.record_id)
  union all
  select * from private.record_with_key(dataset.id, version.born - 1, private.key_of(cells, import.key_columns))
  where import.mode = 'replace' and import.key_columns = import.key_columns_before
  limit 1
$$;

-- A record's latest changes, the newest first: [{at, by, import, kind, cells}]. The kind is `changed`,
-- with `cells`; `added`; or `written`, if what came before is no longer known.
create function public.read_row_changes(dataset uuid, id bigint)
returns jsonb language plpgsql stable security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  target private.datasets;
  version private.record_versions;
  earlier private.record_versions;
  import private.imports;
  cells jsonb;
  step jsonb;
  was jsonb;
  written_at timestamptz;
  changes jsonb := '[]';
begin
  select * into target from private.datasets where datasets.id = dataset;
  perform private.require_role(target.workspace_id, 'viewer', 'dataset');
  select * into version from private.record_with_id(dataset, target.generation, id);

  while version.record_id is not null and jsonb_array_length(changes) < 20 loop
    cells := version.cells_json::jsonb;
    for step in select item from jsonb_array_elements(version.trail) with ordinality as steps (item, place) order by place desc loop
      changes := changes || (step - '{was, follows, since}'::text[] || jsonb_build_object(
        'kind', case when step ? 'was' then 'changed' else 'added' end, 'cells', private.cell_changes(step -> 'was', cells)
      ));
      cells := jsonb_strip_nulls(cells || coalesce(step -> 'was', '{}'));
    end loop;
    step := version.trail -> 0;
    exit when not step ?| '{follows, since}';

    import := null;
    written_at := coalesce((step ->> 'since')::timestamptz, version.written_at);
    if step -> 'follows' is null then
      select * into import from private.imports
      where workspace_id = target.workspace_id and dataset_id = dataset and status = 'committed'
        and generation = version.born and ended_at >= written_at;
    end if;
    earlier := private.version_before(target, version, cells, import);
    was := private.former_cells(earlier.cells_json::jsonb, cells);
    if step -> 'follows' is null and (earlier.record_id is null or was <> '{}') then
      changes := changes || jsonb_build_object(
        'at', coalesce(import.ended_at, written_at), 'by', import.actor_name, 'import', import.source,
        'cells', case when earlier.record_id is not null then private.cell_changes(was, cells) end,
        'kind', case
          when earlier.record_id is not null then 'changed'
          when version.record_id > import.last_record_id_before
            and (import.mode <> 'replace' or import.last_record_id_before = 0 or import.key_columns <> '{}' and import.restore_point = 'kept')
          then 'added' else 'written'
        end
      );
    end if;
    version := earlier;
  end loop;
  return jsonb_path_query_array(changes, '$[0 to 19]');
end $$;

-- Returns the change, with a `notice` if there is one.
create function private.write_feed_rows(dataset private.datasets, mode text, rows jsonb, writer text)
returns jsonb language plpgsql set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  matched bigint[] := '{}';
  notice text;
begin
  perform private.check_cells(rows, dataset.columns);
  if coalesce(mode, '') not in ('append', 'merge', 'delete') or rows @? '$[*].id' then
    perform private.refuse(400, 'A feed appends, merges or deletes, and names rows by key alone.');
  end if;
  if jsonb_array_length(rows) > 50000 then
    perform private.refuse(413, 'One request takes at most 50,000 rows. Send more with `tallywall push`.');
  end if;
  perform private.check_keys_present(rows, dataset.columns, dataset.key_columns);

  if mode <> 'append' and rows <> '[]' then
    if dataset.key_columns = '{}' then
      perform private.refuse(422, format(
        '"%s" has no key to match rows by. Give it one, or append or replace.', dataset.name
      ));
    end if;
    rows := private.match_by_key(dataset, rows);
    matched := array(select jsonb_path_query(rows, '$[*].id ? (@ != null)')::bigint);
  end if;

  if mode = 'delete' then
    return private.write_records(dataset, '[]', matched, by_hand => false);
  end if;
  if cardinality(matched) >= 5 then
    notice := private.stranger_notice(dataset, rows, dataset.key_columns);
  end if;
  return private.write_within_limit(dataset, rows, matched, writer) || jsonb_build_object('notice', notice);
end $$;

-- Appends, merges or deletes at once. No rows at all says only that the feed is alive.
create or replace function public.write_feed(
  key text,
  mode text,
  rows text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  idempotency_key text default null,
  part_column text default null,
  part text default null
) returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  mutation uuid := private.feed_mutation(dataset.id, idempotency_key);
  incoming jsonb := rows::jsonb;
  change jsonb;
  counts jsonb;
begin
  if private.is_repeat(mutation, kept_for => '1 day') then
    return (select answer from private.mutations where id = mutation);
  end if;

  if new_columns <> '[]' or key_columns is not null then
    dataset := private.extend_dataset(dataset, private.column_additions(dataset, new_columns), key_columns);
    incoming := private.with_real_column_ids(incoming, new_columns, dataset);
  end if;

  incoming := private.deliver_to_parts(feed_key, dataset, incoming, part_column, part);
  change := private.write_feed_rows(dataset, mode, incoming, format('The feed “%s”', feed_key.label));
  counts := private.with_notice(
    private.publish_records(dataset, change - 'notice', by_hand => false) - 'seq', change ->> 'notice'
  );
  return private.answer(mutation, private.log_feed_request(feed_key, mode, 200, counts));
end $$;

-- `recording` is {rows, format, addsUp}, with rows as cells by column id.
create or replace function private.write_history(tracker private.trackers, recording jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  history private.datasets := private.lock_dataset(tracker.history_id);
  described constant jsonb := jsonb_strip_nulls(jsonb_build_object(
    'id', 'c2', 'recorded', jsonb_build_object('at', 'c1', 'addsUp', recording -> 'addsUp'),
    'format', case when tracker.recorded_at is null then recording -> 'format' end
  ));
begin
  if not history.columns @> jsonb_build_array(described) then
    perform private.change_columns(history, jsonb_build_array(described));
    history := private.lock_dataset(history.id);
  end if;
  perform private.publish_records(
    history, private.write_feed_rows(history, 'merge', recording -> 'rows', 'Tracking over time') - 'notice', by_hand => false
  );
  perform private.list_dataset(history.id);
  update private.trackers set recorded_at = now(), groups = jsonb_path_query_array(recording, '$.rows[*].c3')
  where id = tracker.id;
end $$;

create function private.note_overlaps(dataset private.datasets, writes private.record_write[])
returns void language sql set search_path = '' as $$
  insert into private.import_overlaps as earlier
  select dataset.import_id, record_id, patch from unnest(writes)
  on conflict (import_id, record_id) do update set patch = earlier.patch || excluded.patch;
$$;

-- Run it every minute, and again at once while it answers {"more": true}. The caller removes
-- "files" through the Storage API, which is the only way that Supabase allows. A chore that fails or
-- runs out of time is undone and named in "failures", and the others' work stands.
create or replace function public.maintain()
returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off as $$
declare
  chores constant regproc[] := '{
    private.clear_stopped_imports,
    private.clear_import_notes,
    private.clear_dropped_datasets,
    private.prune_generations,
    private.prune_import_history,
    private.prune_changes,
    private.prune_mutations,
    private.prune_invitations,
    private.prune_shares,
    private.prune_messages,
    private.prune_source_previews,
    private.forget_runners,
    private.clear_abandoned_uploads,
    private.purge_deleted_boards,
    private.apply_row_limits,
    private.expire_records,
    private.end_featured_boards,
    private.end_presentations,
    private.mail_unread_mentions,
    private.clear_unpaired_screens,
    private.list_updated_datasets,
    private.list_edited_boards,
    private.orphaned_objects
  }';
  chore regproc;
  has_more boolean;
  more boolean := false;
  files jsonb := '[]';
  failures text[] := '{}';
begin
  delete from private.slow_chores where rests_until < now();
  foreach chore in array chores loop
    continue when exists (select from private.slow_chores where name = chore::text);
    begin
      if chore = 'private.orphaned_objects'::regproc then
        files := private.orphaned_objects();
      else
        execute format('select %s()', chore) into has_more;
        more := more or has_more;
      end if;
    exception
      -- The timeout strikes only once, so the chores that are left wait for a call with a new one.
      when query_canceled then
        failures := failures || format('%s: %s', chore, sqlerrm);
        insert into private.slow_chores (name, rests_until)
        values (chore::text, clock_timestamp() + interval '45 seconds') on conflict do nothing;
        more := true;
        exit;
      when others then
        failures := failures || format('%s: %s', chore, sqlerrm);
    end;
  end loop;
  return jsonb_build_object('more', more, 'files', files, 'failures', failures);
end $$;

create index inbox_messages_comment_id_idx on private.inbox_messages (comment_id) where comment_id is not null;

create index inbox_messages_mail_at_idx on private.inbox_messages (mail_at) where mail_at is not null;

create function private.put_in_inbox(inbox private.destinations, message jsonb, comment uuid default null)
returns void language plpgsql set search_path = '' as $$
begin
  insert into private.inbox_messages (workspace_id, user_id, content, comment_id, mail_at)
  values (
    inbox.workspace_id, inbox.user_id, message - 'data', comment,
    case when comment is not null then now() + interval '10 minutes' end
  );
  delete from private.inbox_messages where id in (
    select id from private.inbox_messages
    where user_id = inbox.user_id and workspace_id = inbox.workspace_id order by id desc offset 100
  );
end $$;

create function private.presented_audience(screen private.screens) returns private.audiences
language sql stable set search_path = '' as $$
  select * from private.audiences where subject_id = (screen.presentation ->> 'audience')::uuid
$$;

create or replace function private.needs_of(screen private.screens)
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

-- Deleted boards are left out, and return to their places if they are restored.
create or replace view public.screens with (security_invoker) as
select
  id, workspace_id, paired_at, name,
  (
    select coalesce(jsonb_agg(entry order by place), '[]')
    from jsonb_array_elements(playlist) with ordinality as entries (entry, place)
    where private.is_live_board((entry ->> 'board')::uuid)
  ) as playlist,
  view, theme, time_zone, week_start,
  case when private.is_live_board(featured_board_id) then featured_board_id end as featured_board_id,
  featured_until, announcement, announcement_until, identify_until, reloads,
  seen_at, shown_board_id, is_paused, width, height,
  private.has_runner() as is_sent_results, calendar, notice, presentation
from private.screens;

-- What was waiting or due when a backup was made has been sent since, or is no longer news.
create or replace function private.after_restore() returns void language plpgsql set search_path = '' as $$
begin
  update private.settings set epoch = gen_random_uuid() where is_only_row;
  delete from private.leases where true;
  delete from private.alert_rests where true;
  delete from private.outgoing_messages where true;
  update private.inbox_messages set mail_at = null where mail_at is not null;
  update private.destinations set is_testing = false where is_testing;
  update private.digests set due_at = private.next_digest_at(digests, now()), is_asked = false where true;
  update private.trackers set due_at = private.period_end(every, private.calendar_of(workspace_id), now()) where true;
  update private.datasets set restored_at = updated_at where true;
end $$;

create function private.own_name() returns text language sql stable set search_path = ''
return (select name from private.profiles where id = auth.uid());

grant execute on function public.add_comment to authenticated;
grant execute on function public.delete_comment to authenticated;
grant execute on function public.delete_note to authenticated;
grant execute on function public.edit_comment to authenticated;
grant execute on function public.mark_comments_read to authenticated;
grant execute on function public.present_on_screen to authenticated;
grant execute on function public.read_presented_results to authenticated;
grant execute on function public.read_row_changes to authenticated;
grant execute on function public.resolve_comment to authenticated;
grant execute on function public.save_note to authenticated;
grant select on private.comment_readers to authenticated;
grant select on private.comments to authenticated;
grant select on public.comments to authenticated;
grant select on public.read_comments to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
insert into private.streams (id, workspace_id) select discussion_id, workspace_id from private.boards;
-- End of the part by hand.
