-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

drop function private.reads_any;

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- The datasets that each dataset's numbers need besides its own rows.
create table private.dataset_sources (
  workspace_id uuid not null,
  dataset_id uuid references private.datasets on delete cascade,
  source_id uuid references private.datasets on delete cascade,
  primary key (dataset_id, source_id)
);

alter table private.dataset_sources enable row level security;

create or replace function private.column_list(columns jsonb)
returns table (id text, name text, type text, is_computed boolean, place bigint)
language sql immutable
begin atomic
  select item ->> 'id', item ->> 'name', item ->> 'type', item ?| '{formula, lookup}', place
  from jsonb_array_elements(columns) with ordinality as listed (item, place);
end;

create or replace function private.checked_column(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  name text := btrim(definition ->> 'name');
begin
  if coalesce(name, '') = '' then
    perform private.refuse(422, 'Every column needs a name.');
  end if;
  if coalesce(definition ->> 'type', '') not in ('text', 'number', 'boolean', 'date', 'datetime') then
    perform private.refuse(422, format(
      'The type of "%s" must be text, number, boolean, date or datetime.', name
    ));
  end if;
  if jsonb_typeof(definition -> 'format') not in ('object', 'null') or length(definition::text) > 10000 then
    perform private.refuse(422, format(
      'The name, format or formula of "%s" is malformed or too long.', left(name, 80)
    ));
  end if;
  return jsonb_strip_nulls(jsonb_build_object(
    'id', definition -> 'id',
    'name', name,
    'type', definition -> 'type',
    'format', definition -> 'format',
    'formula', definition ->> 'formula',
    'lookup', private.checked_lookup(definition)
  ));
end $$;

-- Gives new columns their ids, without yet making them the dataset's.
create or replace function private.plan_columns(dataset private.datasets, changes jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  plan record := private.change_column_list(dataset.columns, dataset.last_column_number, changes);
begin
  perform private.check_lookups(dataset.workspace_id, dataset.columns, plan.columns);
  update private.datasets set last_column_number = plan.last_number where id = dataset.id;
  return plan.columns;
end $$;

create or replace function public.create_dataset(
  workspace uuid,
  name text,
  columns jsonb default '[]',
  key_columns text[] default '{}',
  draft boolean default false,
  mutation uuid default null
) returns uuid language plpgsql security definer set search_path = '' as $$
declare
  dataset uuid := gen_random_uuid();
  plan record;
begin
  perform private.require_role(workspace, 'editor');
  if private.is_repeat(mutation) then
    return private.first_answer(mutation) ->> 'id';
  end if;

  plan := private.change_column_list('[]', 0, coalesce(columns, '[]'));
  perform private.check_lookups(workspace, '[]', plan.columns);
  insert into private.streams (id, workspace_id) values (dataset, workspace);
  insert into private.datasets (id, workspace_id, name, columns, last_column_number, key_columns, is_draft)
  values (
    dataset, workspace, private.checked_name(name, 'dataset'), plan.columns, plan.last_number,
    private.key_column_ids(plan.columns, key_columns), draft
  );
  if not draft then
    perform private.list_dataset(dataset);
  end if;
  return private.answer(mutation, jsonb_build_object('id', dataset)) ->> 'id';
end $$;

create index dataset_sources_source_id_idx on private.dataset_sources (source_id);

-- Works out a dataset's sources afresh. Call it after changing anything that names one.
create function private.note_sources(dataset private.datasets)
returns void language plpgsql set search_path = '' as $$
declare
  named constant uuid[] := private.looked_up(dataset.columns);
begin
  delete from private.dataset_sources where dataset_id = dataset.id and source_id <> all (named);
  insert into private.dataset_sources (workspace_id, dataset_id, source_id)
  select workspace_id, dataset.id, id from private.datasets
  where workspace_id = dataset.workspace_id and id = any (named)
  on conflict do nothing;
end $$;

-- These datasets, their sources, and so on.
create function private.with_sources(datasets uuid[])
returns setof uuid language sql stable set search_path = '' as $$
  with recursive needed (id) as (
    select unnest(datasets)
    union select source_id from private.dataset_sources join needed on needed.id = dataset_id
  )
  select id from needed;
$$;

create function private.follow_lookups()
returns trigger language plpgsql security definer set search_path = '' as $$
begin
  if private.looked_up(new.columns) <> private.looked_up(old.columns) then
    -- One at a time in a workspace, or two people could each close half of a cycle.
    perform pg_advisory_xact_lock(hashtextextended('lookups of ' || new.workspace_id, 0));
    perform private.check_lookup_cycle(new.id, new.columns);
    perform private.note_sources(new);
  end if;
  return null;
end $$;

create trigger follow_lookups after insert or update of columns on private.datasets
for each row execute function private.follow_lookups();

-- What a sender must know to read its data. `answer` is set if the request was made before.
create or replace function public.describe_feed(key text, idempotency_key text default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  feed_key private.feed_keys := private.find_feed_key(key);
begin
  perform private.check_feed_rate(feed_key);
  return (
    select jsonb_build_object(
      'name', datasets.name,
      'columns', jsonb_path_query_array(columns, '$[*] ? (!exists(@.formula) && !exists(@.lookup))'),
      'former_names', former_names,
      'key_columns', key_columns,
      'part_column', datasets.part_column,
      'part', feed_key.part,
      'is_empty', row_count = 0,
      'time_zone', time_zone,
      'answer', (
        select answer from private.mutations where id = private.feed_mutation(datasets.id, idempotency_key)
      )
    )
    from private.datasets join private.workspaces on workspaces.id = workspace_id
    where datasets.id = feed_key.dataset_id
  );
end $$;

-- Whether a column's formula names any of these columns, or its lookup matches by one.
create function private.reads_any(definition jsonb, ids text[])
returns boolean language sql immutable set search_path = ''
return exists (
  select from regexp_matches(definition ->> 'formula', '"[^"]*"|''[^'']*''|\[([^]]*)\]', 'g') as part
  where part[1] = any (ids)
) or jsonb_path_query_array(definition, '$.lookup.on[*][0]') ?| ids;

create or replace function private.restored_columns(dataset private.datasets, undone private.imports)
returns jsonb language plpgsql stable set search_path = '' as $$
declare
  restored jsonb := dataset.columns;
  before_round jsonb;
  gone text[];
  import private.imports;
begin
  for import in
    select * from private.imports
    where workspace_id = dataset.workspace_id and dataset_id = dataset.id and status = 'committed'
      and generation >= undone.generation and columns <> columns_before
    order by generation desc
  loop
    restored := private.without_import(restored, import);
  end loop;

  -- A computed column goes with a column that it reads, and may take others with it in the next round.
  while before_round is distinct from restored loop
    before_round := restored;
    gone := array(
      select id from private.column_list(dataset.columns)
      except select id from private.column_list(restored || undone.columns_before)
    );
    restored := to_jsonb(array(
      select case
        when past.id is null then kept.definition
        when kept.id is null then past.definition
        -- The cells that come back are of the past type, and a past formula has all that it reads.
        when not (kept.definition ?| '{formula, lookup}' and past.definition ?| '{formula, lookup}')
          and (kept.definition -> 'type', kept.definition ?| '{formula, lookup}')
            <> (past.definition -> 'type', past.definition ?| '{formula, lookup}')
          or private.reads_any(kept.definition, gone)
          then past.definition || jsonb_build_object('name', kept.definition -> 'name')
        else kept.definition
      end
      from private.columns_by_id(restored) as kept
      full join private.columns_by_id(undone.columns_before) as past using (id)
      where past.id is not null or not private.reads_any(kept.definition, gone)
      -- Ids are given in order.
      order by substr(id, 2)::integer
    ));
  end loop;

  restored := private.with_unique_names(restored, dataset.columns);
  perform private.check_column_set(restored);
  perform private.check_lookup_cycle(dataset.id, restored);
  return restored;
end $$;

create function private.checked_lookup(definition jsonb)
returns jsonb language plpgsql set search_path = '' as $$
declare
  lookup constant jsonb := nullif(definition -> 'lookup', 'null');
begin
  if lookup is null then
    return null;
  end if;
  if definition ->> 'formula' is not null then
    perform private.refuse(422, format('"%s" cannot have both a formula and a lookup.', definition ->> 'name'));
  end if;
  if not coalesce(lookup @? 'strict $ ? (
    @.dataset.type() == "string" && @.column.type() == "string"
    && @.on.type() == "array" && @.on.size() >= 1 && @.on.size() <= 8
    && !exists(@.on[*] ? (@.type() != "array"))
    && !exists(@.on[*] ? (@.size() != 2 || @[*].type() != "string"))
  )', false) then
    perform private.refuse(422, format(
      'The lookup of "%s" needs a dataset, a column, and one to eight pairs of columns to match.',
      definition ->> 'name'
    ));
  end if;
  return jsonb_build_object(
    'dataset', lower(lookup ->> 'dataset'), 'column', lookup -> 'column', 'on', lookup -> 'on'
  );
end $$;

-- The ids of the datasets that these columns look up.
create function private.looked_up(columns jsonb)
returns uuid[] language sql immutable set search_path = ''
return array(
  select distinct (id #>> '{}')::uuid from jsonb_path_query(columns, '$[*].lookup.dataset') as id order by 1
);

-- A formula's type follows its inputs, so only the engine knows it.
create function private.differ_in_type(one jsonb, other jsonb)
returns boolean language sql immutable set search_path = ''
return not (one ? 'formula' or other ? 'formula') and one -> 'type' <> other -> 'type';

create function private.check_lookup(workspace uuid, columns jsonb, wanted jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  lookup constant jsonb := wanted -> 'lookup';
  source private.datasets;
  pair jsonb;
  own jsonb;
  theirs jsonb;
begin
  select * into source from private.datasets
  where workspace_id = workspace and id::text = lookup ->> 'dataset' and not is_draft;
  if not found then
    perform private.refuse(422, format(
      '"%s" looks up a dataset that was deleted, or is not in this workspace.', wanted ->> 'name'
    ));
  end if;

  select definition into theirs from private.columns_by_id(source.columns) where id = lookup ->> 'column';
  if not found then
    perform private.refuse(422, format('"%s" has no column "%s" to look up.', source.name, lookup ->> 'column'));
  elsif private.differ_in_type(wanted, theirs) then
    perform private.refuse(422, format(
      'The type of "%s" must be %s, like that of "%s" in "%s".',
      wanted ->> 'name', theirs ->> 'type', theirs ->> 'name', source.name
    ));
  end if;

  for pair in select jsonb_array_elements(lookup -> 'on') loop
    own := (select definition from private.columns_by_id(columns) where id = pair ->> 0);
    theirs := (select definition from private.columns_by_id(source.columns) where id = pair ->> 1);
    if own is null then
      perform private.refuse(422, format('This dataset has no column "%s" to match.', pair ->> 0));
    elsif theirs is null then
      perform private.refuse(422, format('"%s" has no column "%s" to match.', source.name, pair ->> 1));
    elsif private.differ_in_type(own, theirs) then
      perform private.refuse(422, format(
        '"%s" (%s) cannot be matched with "%s" (%s) in "%s": their types differ.',
        own ->> 'name', own ->> 'type', theirs ->> 'name', theirs ->> 'type', source.name
      ));
    end if;
  end loop;
end $$;

-- Whether a column is computed from itself, by way of any formulas and lookups of its dataset.
create function private.reads_itself(columns jsonb, column_id text)
returns boolean language plpgsql immutable set search_path = '' as $$
declare
  readers text[] := '{}';
  more text[];
begin
  loop
    more := array(
      select id from private.columns_by_id(columns) where private.reads_any(definition, readers || column_id)
    );
    exit when cardinality(more) = cardinality(readers);
    readers := more;
  end loop;
  return column_id = any (readers);
end $$;

-- Refuses a chain of lookups that leads back to the dataset.
create function private.check_lookup_cycle(dataset uuid, columns jsonb)
returns void language plpgsql stable set search_path = '' as $$
declare
  culprit record;
begin
  with recursive reached (first_id, id) as (
    select id, id from unnest(private.looked_up(columns)) as id
    union
    select first_id, further from reached join private.datasets using (id),
      unnest(private.looked_up(datasets.columns)) as further
    where id <> dataset
  )
  select datasets.id, name into culprit
  from reached join private.datasets on datasets.id = first_id where reached.id = dataset limit 1;

  if culprit.id = dataset then
    perform private.refuse(409, 'A dataset cannot look itself up: that would be a cycle.');
  elsif found then
    perform private.refuse(409, format(
      '"%s" already takes values from this dataset, so looking it up would make a cycle.', culprit.name
    ));
  end if;
end $$;

-- Checks the lookups that are new or changed. One that has broken meanwhile holds up no other change.
create function private.check_lookups(workspace uuid, before jsonb, after jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  changed record;
begin
  for changed in
    select id, later.definition
    from private.columns_by_id(after) as later left join private.columns_by_id(before) as earlier using (id)
    where later.definition ? 'lookup' and (later.definition -> 'lookup', later.definition -> 'type')
      is distinct from (earlier.definition -> 'lookup', earlier.definition -> 'type')
  loop
    perform private.check_lookup(workspace, after, changed.definition);
  end loop;

  perform private.refuse(409, format(
    '"%s" is matched by a column that is computed from it, which is a cycle.', definition ->> 'name'
  ))
  from private.columns_by_id(after)
  where case when definition ? 'lookup' then
    private.reads_itself(after, id) and not private.reads_itself(before, id)
  end;
end $$;

create or replace function private.needs_of(screen private.screens)
returns uuid[] language sql stable set search_path = '' as $$
  with shown as (
    select * from private.boards where id = any (private.boards_named_by(screen)) and deleted_at is null
  ), placed as (
    select * from private.widgets where board_id in (select id from shown) and deleted_at is null
  ), to_compute (id) as (
    select id from shown
    union select dataset_id from placed
    -- A filter means nothing without the columns of the dataset that it was made on.
    union select id from private.datasets
    where workspace_id = screen.workspace_id and exists (
      select from shown
      where jsonb_path_query_array(jsonb_build_array(screen.view, default_view), '$[*].filters[*].dataset')
        ? datasets.id::text
    )
  )
  select array_remove(array(
    select file_id from placed
    union select private.with_sources(array(select id from to_compute)) where not private.has_runner()
  ) || array[screen.id, (private.audience_of(screen.id)).id], null);
$$;

create function private.regrant_for_source()
returns trigger language plpgsql security definer set search_path = '' as $$
declare
  -- None while the workspace itself is being deleted.
  workspace constant uuid := (select id from private.workspaces where id = coalesce(new.workspace_id, old.workspace_id));
begin
  perform private.regrant(screen) from private.screens as screen
  where not private.has_runner()
    and id in (select id from private.screens where workspace_id = workspace order by id for no key update);
  return null;
end $$;

create trigger regrant_for_source after insert or delete on private.dataset_sources
for each row execute function private.regrant_for_source();

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
