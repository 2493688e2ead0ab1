-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- What a sender must know to read its data.
create or replace function private.feed_target(dataset private.datasets, part text)
returns jsonb language sql stable set search_path = '' as $$
  select jsonb_build_object(
    'name', dataset.name,
    'columns', jsonb_path_query_array(dataset.columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
    'computed_names', array(select name from private.column_list(dataset.columns) where is_computed order by place),
    'former_names', dataset.former_names,
    'key_columns', dataset.key_columns,
    'part_column', dataset.part_column,
    'part', part,
    'is_empty', dataset.row_count = 0,
    'has_row_limit', dataset.keep_rows is not null,
    'time_zone', time_zone
  )
  from private.workspaces where id = dataset.workspace_id
$$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
