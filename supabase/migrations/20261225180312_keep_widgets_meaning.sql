-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

create function private.first_date_column(columns jsonb)
returns text language sql immutable set search_path = ''
return (select id from private.column_list(columns) where type in ('date', 'datetime') order by place limit 1);

-- Adds columns to a list in some settings, in place of any with the same id.
create function private.with_listed_columns(config jsonb, key text, columns jsonb)
returns jsonb language sql immutable set search_path = ''
return case when columns is null then config else config || jsonb_build_object(key, columns || (
  select coalesce(jsonb_agg(item), '[]')
  from jsonb_path_query(config -> key, '$[*]') as item
  where not columns @> jsonb_build_array(jsonb_build_object('id', item -> 'id'))
)) end;

-- `after` is null when the whole dataset goes.
create function private.with_former_columns(config jsonb, board_has_range boolean, before jsonb, after jsonb)
returns jsonb language plpgsql immutable set search_path = '' as $$
declare
  dates text := private.first_date_column(before);
  lost jsonb;
  changed jsonb;
begin
  if after is not null and dates is not null and dates is distinct from private.first_date_column(after)
    and (board_has_range or config ? 'range') and not config ? 'dateColumn'
    -- A time axis comes before the first date column.
    and not exists (
      select from private.column_list(before)
      where id = config ->> 'groupBy' and id <> dates and type in ('date', 'datetime')
    )
  then
    config := config || jsonb_build_object('dateColumn', dates);
  end if;

  select
    jsonb_agg(former order by was.place) filter (where kept.id is null),
    jsonb_agg(former) filter (
      where (kept.name, kept.type) <> (was.name, was.type)
        and not coalesce(config -> 'titleColumns' @> jsonb_build_array(former - '{name, type}'::text[]), false)
    )
  into lost, changed
  from private.column_list(before) as was
  cross join jsonb_build_object('id', was.id, 'name', was.name, 'type', was.type) as former
  left join private.column_list(after) as kept on kept.id = was.id
  where strpos(config::text, '"' || was.id || '"') > 0 or (after is null and was.id = dates);

  config := private.with_listed_columns(config, 'lostColumns', lost);
  return private.with_listed_columns(config, 'titleColumns', changed);
end $$;

create function private.note_former_columns()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  board record;
  noted uuid[];
begin
  for board in
    select id, default_view ? 'range' as has_range from private.boards
    where id in (select board_id from private.widgets where workspace_id = old.workspace_id and dataset_id = old.id)
    order by id for no key update
  loop
    with changed as (
      update private.widgets
      set config = private.with_former_columns(config, board.has_range, old.columns, new.columns)
      where board_id = board.id and dataset_id = old.id
        and config <> private.with_former_columns(config, board.has_range, old.columns, new.columns)
      returning id
    )
    select array(select id from changed) into noted;
    -- For a deleted dataset, release_source runs next and announces them.
    if noted <> '{}' and tg_op = 'UPDATE' then
      perform private.announce(board.id, private.entities('widgets', variadic noted));
    end if;
  end loop;
  return old;
end $$;

create trigger note_former_columns after update of columns on private.datasets
for each row when (not new.columns @> old.columns) execute function private.note_former_columns();

create trigger note_lost_columns before delete on private.datasets
for each row execute function private.note_former_columns();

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

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
