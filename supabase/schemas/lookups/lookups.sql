-- A lookup is a computed column with {"lookup": {dataset, column, on: [[own, theirs]]}}. It is checked
-- when it is made or changed. Its source may change afterwards, and the engine then names the fault.

-- Whether this is a list of up to eight [own, theirs].
create function private.are_pairs(pairs jsonb) returns boolean language sql immutable set search_path = ''
return coalesce(pairs @? 'strict $ ? (
  @.type() == "array" && @.size() <= 8
  && !exists(@[*] ? (@.type() != "array"))
  && !exists(@[*] ? (@.size() != 2 || @[*].type() != "string"))
)', false);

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
  if not coalesce(lookup @? 'strict $ ? (@.dataset.type() == "string" && @.column.type() == "string")', false)
    or not private.are_pairs(lookup -> 'on') or lookup -> 'on' = '[]' then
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

create function private.check_pairs(columns jsonb, source private.datasets, pairs jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  pair jsonb;
  own jsonb;
  theirs jsonb;
begin
  for pair in select jsonb_array_elements(pairs) loop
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

create function private.check_lookup(workspace uuid, columns jsonb, wanted jsonb)
returns void language plpgsql set search_path = '' as $$
declare
  lookup constant jsonb := wanted -> 'lookup';
  source private.datasets;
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

  perform private.check_pairs(columns, source, lookup -> 'on');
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
