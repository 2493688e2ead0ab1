-- Adding, renaming, moving, copying and deleting files. Objects are removed by public.maintain().

create function private.checked_folder(path text)
returns text language plpgsql set search_path = '' as $$
begin
  if length(path) > 500 then
    perform private.refuse(422, 'The folder''s path is longer than 500 characters.');
  end if;
  return array_to_string(array(
    select btrim(part) from string_to_table(path, '/') as part where btrim(part) <> ''
  ), '/');
end $$;

create function private.list_files(workspace uuid, ids uuid[], mutation uuid default null)
returns jsonb language sql volatile set search_path = ''
return private.announce(workspace, private.entities('files', variadic ids), mutation);

-- Reserves a key for an upload. Answers {id, storage_key}.
create function public.begin_upload(
  workspace uuid,
  name text,
  size bigint,
  type text,
  folder text default '',
  import uuid default null,
  mutation uuid default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  file private.files;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  if size is null or size not between 0 and 262144000 then
    perform private.refuse(413, 'A file can be at most 250 MB.');
  end if;

  insert into private.files (
    workspace_id, name, folder, size, type, storage_key, import_id, uploader_id, uploader_name
  ) values (
    workspace, private.checked_name(name, 'file'), private.checked_folder(folder), size,
    left(coalesce(type, ''), 200), workspace || '/' || gen_random_uuid(),
    (select id from private.imports where id = import and workspace_id = workspace),
    auth.uid(), (select profiles.name from private.profiles where id = auth.uid())
  ) returning * into file;
  return private.answer(mutation, jsonb_build_object('id', file.id, 'storage_key', file.storage_key));
end $$;

-- Lists a file once Storage has its object. Safe to repeat.
create function public.finish_upload(file uuid)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  upload private.files;
begin
  select * into upload from private.files where id = file for no key update;
  perform private.require_role(upload.workspace_id, 'editor', 'file');
  if not exists (select from storage.objects where bucket_id = 'files' and name = upload.storage_key) then
    perform private.refuse(409, format('"%s" has not finished uploading.', upload.name));
  end if;
  update private.files set is_stored = true where id = file;
  return private.list_files(upload.workspace_id, array[file]);
end $$;

create function public.rename_file(file uuid, name text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  workspace uuid := (select workspace_id from private.files where id = file);
begin
  perform private.require_role(workspace, 'editor', 'file');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  update private.files set name = private.checked_name(rename_file.name, 'file') where id = file;
  return private.list_files(workspace, array[file], mutation);
end $$;

create function public.copy_file(file uuid, name text, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  original private.files;
  duplicate uuid;
begin
  -- The lock keeps the object from being orphaned before its second file exists.
  select * into original from private.files where id = file and is_stored for key share;
  perform private.require_role(original.workspace_id, 'editor', 'file');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;

  insert into private.files (
    workspace_id, name, folder, size, type, storage_key, uploader_id, uploader_name, is_stored
  ) values (
    original.workspace_id, private.checked_name(name, 'file'), original.folder, original.size, original.type,
    original.storage_key, original.uploader_id, original.uploader_name, true
  ) returning id into duplicate;
  return private.list_files(original.workspace_id, array[duplicate], mutation);
end $$;

-- `folders` maps each file's id to its new folder, so that a whole tree can move at once.
create function public.move_files(workspace uuid, folders jsonb, mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  moved_ids uuid[];
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  with moved as (
    update private.files set folder = private.checked_folder(folders ->> id::text)
    where workspace_id = workspace and folders ? id::text
    returning id
  )
  select array(select id from moved) into moved_ids;
  return private.list_files(workspace, moved_ids, mutation);
end $$;

create function public.delete_files(workspace uuid, ids uuid[], mutation uuid default null)
returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  deleted_ids uuid[];
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation);
  end if;
  with deleted as (
    delete from private.files where workspace_id = workspace and id = any (ids) returning id
  )
  select array(select id from deleted) into deleted_ids;
  return private.list_files(workspace, deleted_ids, mutation);
end $$;

grant execute on function
  public.begin_upload, public.finish_upload, public.rename_file, public.copy_file, public.move_files,
  public.delete_files
to authenticated;
