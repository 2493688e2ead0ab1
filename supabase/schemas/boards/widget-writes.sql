-- Boards and widgets are patched field by field, and a field that holds an object key by key, so
-- that two people's edits collide only on the same value. Null takes a key away.
create function private.patched(fields jsonb, patch jsonb)
returns jsonb language plpgsql immutable set search_path = '' as $$
declare
  field text;
  value jsonb;
begin
  for field, value in select * from jsonb_each(patch) loop
    if jsonb_typeof(fields -> field) = 'object' and jsonb_typeof(value) = 'object' then
      value := (fields -> field || value)
        - array(select key from jsonb_each(value) as setting where setting.value = 'null');
    end if;
    fields := jsonb_set(fields, array[field], value);
  end loop;
  return fields;
end $$;

-- Whether some fields still have the values that a client saw. This is how an undo spares what a
-- colleague has changed since.
create function private.holds(fields jsonb, expected jsonb)
returns boolean language sql immutable set search_path = ''
return private.patched(fields, expected) = fields;

-- Keeps the datasets and files that some widgets are about to use from being deleted meanwhile.
-- Call it before locking the board.
create function private.hold_sources(workspace uuid, widgets jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  source record;
begin
  for source in select distinct * from jsonb_to_recordset(widgets) as (dataset_id uuid, file_id uuid) loop
    perform from private.datasets where workspace_id = workspace and id = source.dataset_id for key share;
    if source.dataset_id is not null and not found then
      perform private.refuse(409, 'That dataset was deleted, or belongs to another workspace.');
    end if;
    perform from private.files where workspace_id = workspace and id = source.file_id for key share;
    if source.file_id is not null and not found then
      perform private.refuse(409, 'That image was deleted, or belongs to another workspace.');
    end if;
  end loop;
end $$;

create function private.check_widget(widget private.widgets)
returns void language plpgsql set search_path = '' as $$
begin
  if coalesce(length(widget.kind), 0) not between 1 and 50 then
    perform private.refuse(422, 'A widget needs a kind of at most 50 characters.');
  elsif widget.title is null or length(widget.title) > 200 then
    perform private.refuse(422, 'A widget''s title can have at most 200 characters.');
  elsif jsonb_typeof(widget.config) is distinct from 'object' then
    perform private.refuse(422, 'A widget''s settings must be an object.');
  elsif octet_length(widget.config::text) > 100000 then
    perform private.refuse(413, 'A widget''s settings can take at most 100 kB.');
  elsif (
    widget.x between 0 and 11 and widget.y between 0 and 100000
    and widget.w between 1 and 12 and widget.h between 1 and 100
  ) is not true then
    perform private.refuse(422, 'A widget must lie on the board: 12 columns wide and at most 100 rows high.');
  end if;
end $$;

create function private.check_widget_count(board uuid)
returns void language plpgsql set search_path = '' as $$
begin
  if (select count(*) from private.widgets where board_id = board and deleted_at is null) > 200 then
    perform private.refuse(422, 'A board can hold at most 200 widgets.');
  end if;
end $$;

create function private.add_widget(board private.boards, fields jsonb)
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

create function private.widget_verbs(before private.widgets, after private.widgets)
returns text[] language sql immutable set search_path = '' as $$
  select case
    when after.deleted_at is not null and before.deleted_at is null then '{deleted}'
    when after.deleted_at is not null then '{}'
    when before.deleted_at is not null then '{restored}'
    else array_remove(array[
      case when before.title <> after.title then 'renamed' end,
      case when (before.w, before.h) <> (after.w, after.h) then 'resized'
        when (before.x, before.y) <> (after.x, after.y) then 'moved' end,
      case when (before.kind, before.dataset_id, before.file_id, before.config)
        is distinct from (after.kind, after.dataset_id, after.file_id, after.config) then 'configured' end
    ], null)
  end;
$$;

-- Returns the activity entries to announce. A deleted widget takes patches too, so that nothing
-- is missing if it is restored.
create function private.patch_widget(board uuid, patch jsonb)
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

-- Adds some widgets and patches others, as one change. A patch is
--   {"id", "set": fields, "expected": fields, "incidental": boolean}
-- and is skipped unless the widget has the expected values. The field "deleted" deletes and
-- restores. An incidental patch, such as making way for another widget, is not listed as activity.
create function public.edit_widgets(
  board uuid,
  additions jsonb default '[]',
  patches jsonb default '[]',
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace uuid := (select workspace_id from private.boards where id = board);
  target private.boards;
  item jsonb;
  added private.widgets;
  changed uuid[] := '{}';
  activity uuid[] := '{}';
  answer jsonb;
begin
  perform private.require_role(workspace, 'editor', 'board');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  perform private.check_list(additions, 'widgets');
  perform private.check_list(patches, 'patches');
  perform private.hold_sources(workspace, additions || jsonb_path_query_array(patches, '$[*].set'));
  target := private.edit_board(board);

  for item in select jsonb_array_elements(additions) loop
    added := private.add_widget(target, item);
    changed := changed || added.id;
    activity := activity || private.log_activity(board, added.id, added.title, '{added}');
  end loop;
  for item in select jsonb_array_elements(patches) loop
    changed := changed || (item ->> 'id')::uuid;
    activity := activity || private.patch_widget(board, item);
  end loop;
  perform private.check_widget_count(board);

  update private.boards set edited_at = clock_timestamp() where id = board;
  answer := private.announce(
    board,
    private.entities('widgets', variadic changed) || private.entities('board_activity', variadic activity),
    mutation
  );
  -- Typing would double its messages by telling the list each time; maintain() tells it the last.
  if additions <> '[]' or target.listed_at < now() - interval '2 seconds' then
    perform private.list_board(board);
  end if;
  return answer;
end $$;
grant execute on function public.edit_widgets to authenticated;

-- Changes a text widget's text from `before` to `after`. If it is no longer `before`, this changes
-- nothing and answers {present}, so that the caller can merge the two and try again.
create function public.replace_text(board uuid, widget uuid, before text, after text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  present text;
begin
  perform private.edit_board(board);
  select coalesce(config ->> 'markdown', '') into present
  from private.widgets where id = widget and board_id = board;
  -- Only a try that applies uses up the mutation's id, and a repeat of that one is no conflict.
  if present <> before and not exists (select from private.mutations where id = mutation) then
    return jsonb_build_object('present', present);
  end if;
  return public.edit_widgets(board, mutation => mutation, patches => jsonb_build_array(
    jsonb_build_object('id', widget, 'set', jsonb_build_object('config', jsonb_build_object('markdown', after)))
  ));
end $$;
grant execute on function public.replace_text to authenticated;
