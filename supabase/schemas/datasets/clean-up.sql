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
  delete from private.record_versions
  where ctid = any (array(select ctid from private.record_versions where dataset_id = dropped limit 20000));
  if not found then
    delete from private.dropped_datasets where id = dropped;
  end if;
  return dropped is not null;
end $$;

create function private.list_updated_datasets() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.list_dataset(id)
  from (
    select id from private.datasets where updated_at > listed_at limit 100 for no key update skip locked
  ) as updated;
  return false;
end $$;
