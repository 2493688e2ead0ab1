-- The records of a deleted dataset are removed a step at a time by public.maintain().
create table private.dropped_datasets (id uuid primary key);
alter table private.dropped_datasets enable row level security;

create function private.queue_dropped_dataset()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  insert into private.dropped_datasets values (old.id);
  return null;
end $$;

create trigger queue_dropped_dataset after delete on private.datasets
for each row execute function private.queue_dropped_dataset();

create function private.clear_dropped_datasets() returns boolean language plpgsql set search_path = '' as $$
declare
  dropped uuid := (select id from private.dropped_datasets limit 1);
begin
  delete from private.record_versions where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(cells_json)))])
    from (
      select ctid, cells_json from private.record_versions where dataset_id = dropped limit private.step_rows()
    ) as versions
  ));
  if not found then
    delete from private.dropped_datasets where id = dropped;
  end if;
  return dropped is not null;
end $$;

-- Busy feeds always leave something to list, so only a full step means more.
create function private.list_updated_datasets() returns boolean language plpgsql set search_path = '' as $$
declare
  ids uuid[];
  step integer;
begin
  select array_agg(id), private.step_length(array_agg(private.weight_of(columns::text))) into ids, step
  from (
    select id, columns from private.datasets where updated_at > listed_at
    order by listed_at limit 100 for no key update skip locked
  ) as updated;
  perform private.list_dataset(id) from unnest(ids[:step]) as id;
  return coalesce(step < cardinality(ids), false);
end $$;
