-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- What each of `rows` does to its record; one without an "id" adds a record. In plain SQL,
-- PostgreSQL 15 would plan it again for each edit.
create or replace function private.plan_writes(dataset private.datasets, rows jsonb, by_hand boolean, writer text default null)
returns private.record_write[] language plpgsql stable set search_path = '' as $$
begin
  return array(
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
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
