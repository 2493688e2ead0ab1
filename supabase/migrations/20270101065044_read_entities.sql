-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

create function private.is_runners_view(view text) returns boolean language sql immutable set search_path = ''
return view = any ('{alerts, boards, datasets, sources, widgets}');

-- Without the views that a runner has no use for, such as a board's activity.
create function public.read_leased_entities(lease uuid, stream uuid, views jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, stream);
  return public.read_entities(stream, jsonb_object_agg(key, value))
  from jsonb_each(views) where private.is_runners_view(key);
end $$;

-- The rows of a view that have the values in `slice`.
create or replace function public.read_leased_view(lease uuid, view text, slice jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  found_rows jsonb;
begin
  if not private.is_runners_view(view) then
    perform private.refuse(400, format('A runner has no use for "%s".', view));
  end if;
  execute format(
    'select coalesce(jsonb_agg(entity order by id), ''[]'') from public.%I as entity
     where workspace_id = (select workspace_id from private.leases where id = $1) %s',
    view, (select string_agg(format('and %I = %L', key, value), ' ') from jsonb_each_text(slice))
  ) into found_rows using lease;
  return found_rows;
end $$;

-- What `read_changes` says of a stream's position, with its rows at that position as one change,
-- `whole`. `views` names each view's column that holds the stream's id, as {"widgets": "board_id"}.
create function public.read_entities(stream uuid, views jsonb)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  head jsonb := public.read_changes(stream);
  wanted record;
  by_id jsonb;
  entities jsonb := '{}';
begin
  for wanted in select key as view_name, value as column_name from jsonb_each_text(views) loop
    execute format(
      'select jsonb_object_agg(id, entity) from public.%I as entity where %I = $1',
      wanted.view_name, wanted.column_name
    ) into by_id using stream;
    entities := entities || jsonb_build_object(wanted.view_name, coalesce(by_id, '{}'));
  end loop;
  return head || jsonb_build_object('whole', jsonb_build_object(
    'seq', head -> 'seq', 'actor', null, 'mutation', null, 'entities', entities
  ));
end $$;

grant execute on function public.read_entities to authenticated;
grant execute on function public.read_leased_entities to service_role;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
