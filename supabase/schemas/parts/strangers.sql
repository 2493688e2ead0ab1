-- Two depots may number their orders alike, and one's file then overwrites the other's rows. A feed
-- cannot read those rows, so the database warns it. The preview's `diff.ts` has the same rule.

-- A row is beyond recognition if most of the cells that both versions have differ: at least two, and
-- a text or a date among them, since measures and times are what an update changes.
create function private.is_stranger(stored jsonb, incoming jsonb, columns jsonb, key_columns text[])
returns boolean language sql immutable set search_path = ''
return (
  select count(*) filter (where differs) > greatest(count(*) / 2, 1)
    and count(*) filter (where differs and type in ('text', 'date')) > 0
  from private.column_list(columns), lateral (select stored -> id <> incoming -> id) as compared (differs)
  where id <> all (key_columns) and stored ->> id is not null and incoming ->> id is not null
);

-- The warning, if most of the rows that match a record are beyond recognition. A sample decides.
create function private.stranger_notice(dataset private.datasets, rows jsonb, key_columns text[])
returns text language plpgsql stable set search_path = '' as $$
declare
  matched integer;
  strangers integer;
begin
  select count(*), count(*) filter (where private.is_stranger(cells_json::jsonb, cells, dataset.columns, key_columns))
  into matched, strangers
  from (
    select cells_json, cells from jsonb_array_elements(rows) as cells
    cross join private.record_with_id(dataset.id, dataset.generation, (cells ->> 'id')::bigint)
    limit 20
  ) as sample;
  return case when matched >= 5 and strangers > matched / 2 then
    'Most of the rows that matched by key were changed beyond recognition. The data may be another part''s, '
    || 'such as another branch''s; if so, name its part.'
  end;
end $$;

create function private.with_notice(answer jsonb, notice text) returns jsonb language sql immutable set search_path = ''
return case when notice is null then answer else answer || jsonb_build_object('notices', array[notice]) end;
