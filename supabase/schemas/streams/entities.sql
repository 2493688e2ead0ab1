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
