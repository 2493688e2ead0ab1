-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Sorts after nearly every older id, random ones too. A new dataset's records then go at the end of
-- each index, which spares a search for each and a quarter of a first load's time on PGlite.
create function private.new_dataset_id() returns uuid language sql volatile set search_path = ''
return (
  'fff' || lpad(to_hex(floor(extract(epoch from clock_timestamp()) * 10)::bigint), 9, '0')
    || right(replace(gen_random_uuid()::text, '-', ''), 20)
)::uuid;

create or replace function public.create_dataset(
  workspace uuid,
  name text,
  columns jsonb default '[]',
  key_columns text[] default '{}',
  draft boolean default false,
  mutation uuid default null
) returns uuid language plpgsql security definer set search_path = '' as $$
declare
  dataset uuid := private.new_dataset_id();
  plan record;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation) ->> 'id';
  end if;

  plan := private.change_column_list('[]', 0, coalesce(columns, '[]'));
  perform private.check_lookups(workspace, '[]', plan.columns);
  insert into private.streams (id, workspace_id) values (dataset, workspace);
  insert into private.datasets (id, workspace_id, name, columns, last_column_number, key_columns, is_draft)
  values (
    dataset, workspace, private.checked_name(name, 'dataset'), plan.columns, plan.last_number,
    private.key_column_ids(plan.columns, key_columns), draft
  );
  if not draft then
    perform private.list_dataset(dataset);
  end if;
  return private.answer(mutation, jsonb_build_object('id', dataset)) ->> 'id';
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
