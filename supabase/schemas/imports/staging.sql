-- Writing versions into an import's generation, where nobody sees them yet.

create type private.staged_record as (
  record_id bigint, key text, cells_json text, hand_edits jsonb, written_at timestamptz
);

-- `successors` take the place of their records' versions, present or staged, and `removals` end
-- theirs. Returns the ids of both.
create function private.stage_versions(
  import private.imports, successors private.staged_record[], removals bigint[] default '{}'
) returns bigint[] language plpgsql set search_path = '' as $$
declare
  touched bigint[] := array(select record_id from unnest(successors)) || removals;
  staging private.datasets := private.lock_dataset(import.dataset_id);
begin
  staging.generation := import.generation;
  perform private.retire_records(staging, touched);
  insert into private.record_versions (dataset_id, record_id, born, key, cells_json, hand_edits, written_at, dated)
  select
    staging.id, record_id, staging.generation, key, cells_json, hand_edits, written_at,
    private.date_of(staging, cells_json, written_at)
  from unnest(successors);
  return touched;
end $$;

create function private.add_counts(
  import private.imports, added bigint default 0, changed bigint default 0, removed bigint default 0
) returns void language sql set search_path = '' as $$
  update private.imports set
    added = imports.added + add_counts.added,
    changed = greatest(imports.changed + add_counts.changed, 0),
    removed = imports.removed + add_counts.removed
  where id = import.id;
$$;

-- Stages what the import itself does to older records, of which `returned` are not in the dataset.
create function private.stage_changes(
  import private.imports, successors private.staged_record[], removals bigint[] default '{}',
  returned bigint default 0
) returns bigint[] language plpgsql set search_path = '' as $$
declare
  touched bigint[] := private.stage_versions(import, successors, removals);
begin
  perform private.check_nothing_unseen(import, touched);
  perform private.add_counts(import, returned, cardinality(successors) - returned, cardinality(removals));
  return touched;
end $$;

create function private.stage_new_records(import private.imports, lines text)
returns bigint[] language plpgsql set search_path = '' as $$
declare
  dataset private.datasets := private.lock_dataset(import.dataset_id);
  row_total integer;
begin
  insert into private.record_versions (dataset_id, record_id, born, key, cells_json, written_at, dated)
  select
    dataset.id, dataset.last_record_id + place, import.generation, key, private.without_blanks(line),
    now(), private.date_of(dataset, line, now())
  from private.keyed_lines(lines, import.columns, import.key_columns);
  get diagnostics row_total = row_count;

  update private.datasets set last_record_id = last_record_id + row_total where id = dataset.id;
  perform private.add_counts(import, added => row_total);
  return array(select generate_series(dataset.last_record_id + 1, dataset.last_record_id + row_total));
end $$;

-- The record that an import has staged under a key. Not private.record_with_key: those that it has
-- not staged may have the same key, or keys of another kind.
create function private.staged_with_key(dataset uuid, generation integer, wanted text)
returns setof private.record_versions language sql stable as $$
  select * from private.record_versions
  where uuid_send(dataset_id) = uuid_send(dataset) and key = wanted collate "C" and born = generation
  limit 1;
$$;

-- Notes a step that is no batch.
create function private.add_step(import private.imports, touched bigint[], kind text default 'rows')
returns void language sql set search_path = '' as $$
  insert into private.import_steps (import_id, number, record_ids, kind)
  select import.id, least(min(number), 0) - 1, touched, add_step.kind
  from private.import_steps where import_id = import.id;
$$;

create function private.refuse_repeated_key(import private.imports)
returns void language sql set search_path = '' as $$
  select private.refuse(409, format(
    'Two rows have the same key (%s). Remove one, or choose a key that is unique.',
    private.key_names(import.columns, import.key_columns)
  ));
$$;
