-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- Leaves out deleted rows, and cells that their column cannot take. A row that would lose part of
-- its key goes too, or its other cells would stand under the wrong one.
create function private.fitting_rows(dataset private.datasets, rows jsonb, removals bigint[])
returns jsonb language sql stable set search_path = '' as $$
  with stored as materialized (
    select id, format('strict $ ? (%s)', private.misfit_filter(type))::jsonpath as misfit
    from private.column_list(dataset.columns) where not is_computed
  ), incoming as (
    select place - 1 as place, item, (item ->> 'id')::bigint as given_id
    from jsonb_array_elements(rows) with ordinality as listed (item, place)
  ), unfit as (
    select place, array_agg(key) as keys
    from incoming cross join jsonb_each(item - 'id') left join stored on stored.id = key
    where stored.id is null or jsonb_path_exists(value, misfit) or length(value #>> '{}') > 100000
    group by place
  )
  select coalesce(jsonb_object_agg(place, item - coalesce(keys, '{}')), '{}')
  from incoming left join unfit using (place)
  left join private.record_with_id(dataset.id, dataset.generation, given_id) as existing on true
  where (given_id is null or (existing.record_id is not null and given_id <> all (removals)))
    and (keys is null or (item - 'id' - keys <> '{}' and not keys && dataset.key_columns));
$$;

create function private.rows_in_order(by_place jsonb)
returns jsonb language sql immutable set search_path = ''
return (select coalesce(jsonb_agg(value order by key::integer), '[]') from jsonb_each(by_place));

-- The places of the rows that would take a key which another row keeps, or takes before them.
create function private.key_clashes(dataset private.datasets, by_place jsonb, removals bigint[])
returns text[] language sql stable set search_path = '' as $$
  with writes as materialized (
    select record_id, ordinality, private.key_of(cells, dataset.key_columns) as new_key
    from unnest(private.plan_writes(dataset, private.rows_in_order(by_place), false)) with ordinality
  ), claims as (
    select writes.ordinality, holder.record_id as holder_id, row_number() over (
      partition by new_key order by holder.record_id = writes.record_id desc, writes.ordinality
    ) as nth
    from writes left join private.record_with_key(dataset.id, dataset.generation, new_key) as holder on true
    where new_key is not null
  ), places as (
    select place, row_number() over (order by place::integer) as ordinality
    from jsonb_object_keys(by_place) as place
  )
  select array(
    select place from claims join places using (ordinality)
    where nth > 1 or holder_id not in (select record_id from writes union all select unnest(removals))
  );
$$;

-- Takes and answers what edit_records does. If it had to leave something out, the answer also has
-- a `reason`, and `left_out`: for each such row's place, the ids of those columns, or null for the
-- whole row. It refuses an edit of which nothing can be saved.
create function public.salvage_edit(
  dataset uuid,
  rows jsonb default '[]',
  remove bigint[] default '{}',
  by_hand boolean default true,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = ''
set enable_seqscan = off set enable_bitmapscan = off set jit = off set plan_cache_mode = force_generic_plan as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  status integer;
  reason text;
  kept jsonb;
  clashes text[];
begin
  begin
    return public.edit_records(dataset, rows, remove, by_hand, mutation);
  exception when sqlstate 'PT409' or sqlstate 'PT422' then
    status := substr(sqlstate, 3);
    reason := sqlerrm;
  end;

  kept := private.fitting_rows(target, rows, remove);
  -- A row that is left out keeps its old key, which another may have wanted. A longer chain of
  -- those is refused whole below.
  for round in 1..10 loop
    exit when target.key_columns = '{}';
    clashes := private.key_clashes(target, kept, remove);
    exit when clashes = '{}';
    kept := kept - clashes;
  end loop;
  if kept = '{}' and remove = '{}' then
    perform private.refuse(status, reason);
  end if;

  return private.answer(
    mutation,
    public.edit_records(dataset, private.rows_in_order(kept), remove, by_hand, mutation)
      || jsonb_build_object('reason', reason, 'left_out', (
        select jsonb_object_agg(place - 1, case when saved is not null then
          array(select key from jsonb_object_keys(item) as key where not saved ? key)
        end)
        from jsonb_array_elements(rows) with ordinality as listed (item, place),
          jsonb_extract_path(kept, (place - 1)::text) as saved
        where saved is distinct from item
      ))
  );
end $$;

grant execute on function public.salvage_edit to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
