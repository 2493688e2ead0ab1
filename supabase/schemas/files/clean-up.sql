-- Storage forgets a resumable upload after a day.
create function private.clear_abandoned_uploads() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.files where id in (
    select id from private.files where not is_stored and created_at < now() - interval '1 day' limit 1000
  );
  return found;
end $$;

-- The objects that no file names any more: it was deleted or abandoned, or its workspace is gone.
create function private.orphaned_objects() returns jsonb language plpgsql set search_path = '' as $$
begin
  return to_jsonb(array(
    select jsonb_build_object('bucket', bucket_id, 'name', name)
    from storage.objects
    where bucket_id = 'files' and not exists (select from private.files where storage_key = objects.name)
    limit 500
  ));
end $$;
