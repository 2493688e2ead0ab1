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

create function private.running_imports() returns setof uuid language sql stable set search_path = ''
begin atomic
  select id from private.imports where status = 'running';
end;

-- The notes that imports keep on single records, once they have ended.
create function private.clear_import_notes() returns boolean language plpgsql set search_path = '' as $$
declare
  has_more boolean;
begin
  delete from private.import_matches where ctid = any (array(
    select ctid from private.import_matches where import_id not in (select private.running_imports()) limit 50000
  ));
  has_more := found;

  delete from private.import_patches where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(line)))])
    from (
      select ctid, line from private.import_patches
      where import_id not in (select private.running_imports()) limit private.step_rows()
    ) as patches
  ));
  has_more := has_more or found;

  delete from private.import_overlaps where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of('') + pg_column_size(patch)))])
    from (
      select ctid, patch from private.import_overlaps
      where import_id not in (select private.running_imports()) limit private.step_rows()
    ) as written
  ));
  return has_more or found;
end $$;

-- Removes the versions that only an expired restore point needed: they were born after the kept
-- generation before it, and died no later than the one after it. What a reader holds is kept too.
create function private.prune_generations() returns boolean language plpgsql set search_path = '' as $$
declare
  expired private.imports;
  kept_before integer;
  kept_after integer;
begin
  select * into expired from private.imports
  where restore_point = 'expired' and coalesce(generation <= private.oldest_held_generation(dataset_id), true)
  order by random() limit 1 for no key update skip locked;
  if not found then
    return false;
  end if;
  -- The latest import's restore point is always kept, so there is one after.
  select
    coalesce(max(generation - 1) filter (where generation < expired.generation), -1),
    least(
      min(generation - 1) filter (where generation > expired.generation),
      private.oldest_held_generation(expired.dataset_id)
    )
  into kept_before, kept_after
  from private.imports
  where workspace_id = expired.workspace_id and dataset_id = expired.dataset_id and restore_point = 'kept';

  delete from private.record_versions where ctid = any (array(
    select unnest((array_agg(ctid))[:private.step_length(array_agg(private.weight_of(cells_json)))])
    from (
      select ctid, cells_json from private.record_versions
      where dataset_id = expired.dataset_id and died between expired.generation and kept_after
        and born > kept_before
      order by died, born limit private.step_rows()
    ) as versions
  ));
  if not found then
    update private.imports set restore_point = null where id = expired.id;
  end if;
  return true;
end $$;

-- A dataset's history lists people's last 30 imports and feeds' last 30, and any that can be
-- restored. One that failed stays for a day. A feed's that changed nothing stays only while the feed
-- may ask again how it ended.
create function private.prune_import_history() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.imports where id in (
    select id from (
      select imports.id, status, ended_at, restore_point, is_idle_feed, row_number() over (
        partition by dataset_id, status, feed_key_id is null, is_idle_feed order by ended_at desc
      ) as nth
      from private.imports
      join private.datasets on datasets.id = dataset_id
      cross join lateral (select feed_key_id is not null and imports.generation is null) as kind (is_idle_feed)
      where imports.id is distinct from datasets.import_id
    ) as ended
    where restore_point is null and case
      when status <> 'committed' then ended_at < now() - interval '1 day'
      when is_idle_feed then ended_at < now() - interval '5 minutes'
      else nth > 30
    end
    limit 20
  );
  return found;
end $$;
