-- The steps of an import, for editors. The client makes up the import's id, and every step is safe
-- to repeat.

-- `columns` lists changes as for change_columns; `key_columns`, by name, replaces the key.
create function private.plan_import(
  dataset private.datasets, id uuid, mode text, source text, columns jsonb, key_columns text[]
) returns private.imports language plpgsql set search_path = '' as $$
declare
  import private.imports;
begin
  if coalesce(mode, '') not in ('append', 'merge', 'mirror', 'replace', 'rewrite') then
    perform private.refuse(400, 'The mode must be append, merge, mirror or replace.');
  end if;
  import.id := id;
  import.mode := mode;
  import.source := coalesce(source, '');
  import.columns := private.plan_columns(dataset, columns);
  import.key_columns := case
    when key_columns is null then dataset.key_columns
    else private.key_column_ids(import.columns, key_columns)
  end;
  return import;
end $$;

create function private.signed_by_caller(import private.imports)
returns private.imports language plpgsql set search_path = '' as $$
begin
  select id, name into import.actor_id, import.actor_name from private.profiles where id = auth.uid();
  return import;
end $$;

create function public.begin_import(
  dataset uuid,
  import uuid,
  mode text,
  source text,
  columns jsonb default '[]',
  key_columns text[] default null,
  settings jsonb default null,
  shown jsonb default null,
  part_column text default null,
  part text default null,
  span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
declare
  target private.datasets := private.edit_dataset(dataset);
  plan private.imports := private.plan_import(target, import, mode, source, columns, key_columns);
begin
  if length(settings::text) > 200000 then
    perform private.refuse(413, 'The import''s settings are too large to remember.');
  end if;
  plan := private.confine_import(target, plan, part_column, part, span);
  plan.settings := settings;
  plan.shown := shown;
  return private.begin_import(target, private.signed_by_caller(plan));
end $$;

-- `rows` is JSON text, a list or an object on each line, so that nothing between a worker and the
-- database parses it. Batches are numbered from 0.
create function public.write_import_batch(dataset uuid, import uuid, batch integer, rows text)
returns jsonb language sql security definer set search_path = ''
return private.stage_batch(private.edit_dataset(dataset), import, batch, rows);

create function public.finish_import(dataset uuid, import uuid, batches integer default 0)
returns jsonb language sql security definer set search_path = ''
return private.finish_import(private.edit_dataset(dataset), import, batches);

-- Does nothing to an import that has committed.
create function private.cancel_import(dataset private.datasets, import_id uuid)
returns void language plpgsql set search_path = '' as $$
begin
  if dataset.is_draft then
    perform private.drop_dataset(dataset);
  elsif dataset.import_id = cancel_import.import_id then
    perform private.stop_import(dataset.import_id, 'cancelled');
  end if;
end $$;

create function public.cancel_import(dataset uuid, import uuid)
returns void language sql security definer set search_path = ''
return private.cancel_import(private.edit_dataset(dataset), import);

grant execute on function
  public.begin_import, public.write_import_batch, public.finish_import, public.cancel_import
to authenticated;
