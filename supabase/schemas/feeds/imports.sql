-- The steps of an import, for a feed key: how a mirror, a replace or a large file arrives whole.

create function private.begin_feed_import(
  feed_key private.feed_keys, import uuid, mode text, source text, new_columns jsonb, key_columns text[],
  part_column text, part text, span text
) returns jsonb language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(feed_key.dataset_id);
  plan private.imports;
begin
  if mode = 'rewrite' then
    perform private.refuse(400, 'The mode must be append, merge, mirror or replace.');
  end if;
  plan := private.plan_import(
    dataset, import, mode, source, private.column_additions(dataset, new_columns), null
  );
  plan := private.confine_import(
    dataset, plan, part_column, private.feed_part(feed_key, dataset, part_column, part), span
  );
  plan.key_columns := private.feed_key_columns(dataset, plan.columns, key_columns, plan.part_column);
  plan.actor_name := feed_key.label;
  plan.feed_key_id := feed_key.id;
  return private.begin_import(dataset, plan);
end $$;

create function public.begin_feed_import(
  key text,
  import uuid,
  mode text,
  source text,
  new_columns jsonb default '[]',
  key_columns text[] default null,
  part_column text default null,
  part text default null,
  span text default null
) returns jsonb language plpgsql security definer set search_path = '' as $$
begin
  return private.begin_feed_import(
    private.open_feed(key), import, mode, source, new_columns, key_columns, part_column, part, span
  );
end $$;

-- A key reaches only the imports that it began.
create function private.feed_import_dataset(feed_key private.feed_keys, import uuid)
returns private.datasets language plpgsql set search_path = '' as $$
begin
  if not exists (select from private.imports where id = import and feed_key_id = feed_key.id) then
    perform private.refuse(404, 'There is no such import.');
  end if;
  return private.lock_dataset(feed_key.dataset_id);
end $$;

create function public.write_feed_batch(key text, import uuid, batch integer, rows text)
returns jsonb language sql security definer set search_path = '' set statement_timeout = '30s'
return private.stage_batch(private.feed_import_dataset(private.open_feed(key), import), import, batch, rows);

create function public.cancel_feed_import(key text, import uuid)
returns void language sql security definer set search_path = ''
return private.cancel_import(private.feed_import_dataset(private.open_feed(key), import), import);

create function public.finish_feed_import(
  key text, import uuid, batches integer, idempotency_key text default null
) returns jsonb language plpgsql security definer set search_path = '' set statement_timeout = '30s' as $$
declare
  feed_key private.feed_keys := private.open_feed(key);
  dataset private.datasets := private.feed_import_dataset(feed_key, import);
  mutation uuid := private.feed_mutation(dataset.id, idempotency_key);
  outcome jsonb := (select answer from private.mutations where id = mutation);
begin
  -- The same request got here first, while this one waited for the dataset.
  if outcome is not null then
    perform private.cancel_import(dataset, import);
    return outcome || '{"status": "committed"}';
  end if;

  outcome := private.finish_import(dataset, import, batches);
  if outcome ->> 'status' = 'committed' and dataset.import_id = import then
    perform private.is_repeat(mutation, kept_for => '1 day');
    perform private.answer(mutation, private.log_feed_request(feed_key, mode::text, 200, outcome - 'status'))
    from private.imports where id = import;
  end if;
  return outcome;
end $$;

grant execute on function
  public.begin_feed_import, public.write_feed_batch, public.finish_feed_import, public.cancel_feed_import
to anon;
