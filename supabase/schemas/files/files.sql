-- A workspace's library. Storage keys allow only some ASCII, so objects have generated keys and
-- their names live here. An object never changes, which lets a copy share its original's key.
create table private.files (
  id uuid primary key default gen_random_uuid(),
  workspace_id uuid not null references private.workspaces on delete cascade,
  name text not null,
  -- A path such as "Reports/2026", or '' for the top. A folder exists while it holds a file.
  folder text not null default '',
  size bigint not null check (size >= 0),
  type text not null,
  storage_key text not null,
  -- The import that read this file, if one did.
  import_id uuid references private.imports on delete set null,
  uploader_id uuid references private.profiles on delete set null,
  uploader_name text not null,
  -- Unlisted until all its bytes have arrived.
  is_stored boolean not null default false,
  created_at timestamptz not null default now(),
  unique (workspace_id, id)
);
create index files_storage_key_idx on private.files (storage_key);
create index files_import_id_idx on private.files (import_id);

alter table private.files enable row level security;
create policy "Members see their workspace's files" on private.files
for select to authenticated using (private.role_in(workspace_id) is not null);

create view public.files with (security_invoker) as
select id, workspace_id, name, folder, size, type, storage_key, import_id, uploader_name, created_at
from private.files
-- A screen fetches the images that it shows, but has no library and learns nobody's name.
where is_stored and exists (select from private.streams where streams.id = files.workspace_id);

grant select on private.files, public.files to authenticated;

-- A migration makes the bucket "files", since it is a row. Whatever is not a picture or a PDF is
-- stored there as plain bytes, so Storage never serves a page.
create policy "A file's readers read its object" on storage.objects
for select to authenticated using (
  bucket_id = 'files' and exists (select from private.files where storage_key = objects.name)
);

create policy "An editor stores the upload that they began" on storage.objects
for insert to authenticated with check (
  bucket_id = 'files' and exists (
    select from private.files
    where storage_key = objects.name and not is_stored
      and uploader_id = (select auth.uid()) and private.role_in(workspace_id) >= 'editor'
  )
);
