create function private.clear_stopped_imports() returns boolean language plpgsql set search_path = '' as $$
declare
  dataset private.datasets;
begin
  for dataset in
    select * from private.datasets where import_id is not null or is_draft
    order by random() for no key update skip locked
  loop
    if private.is_importing(dataset) then
      continue;
    elsif not dataset.is_draft then
      perform private.clear_stopped_import(dataset);
      return true;
    elsif dataset.import_id is not null or dataset.created_at < now() - interval '1 hour' then
      perform private.drop_dataset(dataset);
    end if;
  end loop;
  return false;
end $$;

create function private.clear_import_matches() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.import_matches where ctid = any (array(
    select ctid from private.import_matches
    where import_id not in (select id from private.imports where status = 'running')
    limit 50000
  ));
  return found;
end $$;

create function private.prune_generations() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.record_versions where ctid = any (array(
    select expired.ctid
    from private.datasets
    cross join lateral (
      select ctid from private.record_versions
      where dataset_id = datasets.id
        and died <= least(generation - private.generations_kept(), private.oldest_held_generation(datasets.id))
      limit 20000
    ) as expired
    limit 20000
  ));
  return found;
end $$;

-- A dataset's history lists its last 30 imports, and keeps failed ones for a day.
create function private.prune_import_history() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.imports where id in (
    select imports.id
    from private.imports
    join private.datasets on datasets.id = dataset_id
    where imports.id is distinct from datasets.import_id and case
      when status = 'committed' then imports.generation <= datasets.generation - 30
      else ended_at < now() - interval '1 day'
    end
    limit 100
  );
  return found;
end $$;
