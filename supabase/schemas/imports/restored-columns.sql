-- A restore undoes what imports did to the columns, and brings back those that were deleted. What
-- people did to them since (names, formats, formulas and new columns) stays wherever it still fits.

create function private.columns_by_id(columns jsonb)
returns table (id text, definition jsonb) language sql immutable set search_path = ''
begin atomic
  select item ->> 'id', item from jsonb_array_elements(columns) as item;
end;

-- Takes out of `columns` those that an import added, and takes back what it changed and still stands.
-- A format goes back with its type.
create function private.without_import(columns jsonb, import private.imports)
returns jsonb language sql immutable set search_path = '' as $$
  select to_jsonb(array(
    select (
      select jsonb_strip_nulls(jsonb_object_agg(property, case
        when present.definition -> property is not distinct from after.definition -> property
          and before.id is not null
          or property = 'format' and before.definition -> 'type' <> after.definition -> 'type'
          then before.definition -> property
        else present.definition -> property
      end))
      from jsonb_object_keys(present.definition || coalesce(before.definition, '{}')) as property
    )
    from private.columns_by_id(columns) as present
    left join private.columns_by_id(import.columns) as after using (id)
    left join private.columns_by_id(import.columns_before) as before using (id)
    where after.id is null or before.id is not null
  ));
$$;

-- Whether a column's formula names any of these columns, or its lookup matches by one.
create function private.reads_any(definition jsonb, ids text[])
returns boolean language sql immutable set search_path = ''
return exists (
  select from regexp_matches(definition ->> 'formula', '"[^"]*"|''[^'']*''|\[([^]]*)\]', 'g') as part
  where part[1] = any (ids)
) or jsonb_path_query_array(definition, '$.lookup.on[*][0]') ?| ids;

-- Of two columns with one name, that which has it now keeps it, and the other gets a number.
create function private.with_unique_names(columns jsonb, present jsonb)
returns jsonb language plpgsql immutable set search_path = '' as $$
begin
  while exists (select from private.column_list(columns) group by name having count(*) > 1) loop
    select jsonb_agg(case
      when nth = 1 then definition else definition || jsonb_build_object('name', format('%s (%s)', name, nth))
    end order by place) into columns
    from (
      select definition, listed.name, listed.place, row_number() over (
        partition by listed.name order by listed.name is distinct from holder.name, listed.place
      ) as nth
      from private.column_list(columns) as listed
      join private.columns_by_id(columns) using (id)
      left join private.column_list(present) as holder using (id)
    ) as ranked;
  end loop;
  return columns;
end $$;

create function private.restored_columns(dataset private.datasets, undone private.imports)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  restored jsonb := dataset.columns;
  before_round jsonb;
  gone text[];
  import private.imports;
begin
  for import in
    select * from private.imports
    where workspace_id = dataset.workspace_id and dataset_id = dataset.id and status = 'committed'
      and generation >= undone.generation and columns <> columns_before
    order by generation desc
  loop
    restored := private.without_import(restored, import);
  end loop;

  -- A computed column goes with a column that it reads, and may take others with it in the next round.
  while before_round is distinct from restored loop
    before_round := restored;
    gone := array(
      select id from private.column_list(dataset.columns)
      except select id from private.column_list(restored || undone.columns_before)
    );
    restored := to_jsonb(array(
      select case
        when past.id is null then kept.definition
        when kept.id is null then past.definition
        -- The cells that come back are of the past type, and a past formula has all that it reads.
        when not (kept.definition ?| '{formula, lookup}' and past.definition ?| '{formula, lookup}')
          and (kept.definition -> 'type', kept.definition ?| '{formula, lookup}')
            <> (past.definition -> 'type', past.definition ?| '{formula, lookup}')
          or private.reads_any(kept.definition, gone)
          then past.definition || jsonb_build_object('name', kept.definition -> 'name')
        else kept.definition
      end
      from private.columns_by_id(restored) as kept
      full join private.columns_by_id(undone.columns_before) as past using (id)
      where past.id is not null or not private.reads_any(kept.definition, gone)
      -- Ids are given in order.
      order by substr(id, 2)::integer
    ));
  end loop;

  restored := private.with_unique_names(restored, dataset.columns);
  perform private.check_column_set(restored);
  perform private.check_lookup_cycle(dataset.id, restored);
  return restored;
end $$;
