-- The part that a feed's request is for: its key's, or else the one that it names, if any.
-- `part_column` is by name.
create function private.feed_part(feed_key private.feed_keys, dataset private.datasets, part_column text, part text)
returns text language plpgsql set search_path = '' as $$
begin
  if feed_key.part is null then
    return part;
  end if;
  if feed_key.part_column is distinct from dataset.part_column then
    perform private.refuse(409, format(
      'This key is for the part %s, and "%s" is no longer made of those parts. Create another key.',
      feed_key.part, dataset.name
    ));
  end if;
  if part_column <> private.column_name(dataset.columns, dataset.part_column)
    or lower(private.spelt_part(dataset.columns, dataset.part_column, dataset.parts, part)) <> lower(feed_key.part)
  then
    perform private.refuse(403, format('This key writes only to the part %s.', feed_key.part));
  end if;
  return feed_key.part;
end $$;

-- Confines rows that are written at once, and notes their delivery. No rows and no part say that
-- the parts which this key last delivered are alive.
create function private.deliver_to_parts(
  feed_key private.feed_keys, dataset private.datasets, rows jsonb, part_column text, part text
) returns jsonb language plpgsql set search_path = '' as $$
begin
  part := private.feed_part(feed_key, dataset, part_column, part);
  if part is not null and dataset.part_column is null
    or part_column is not null and part_column is distinct from private.column_name(dataset.columns, dataset.part_column)
  then
    perform private.refuse(409, format('"%s" is not made of parts by "%s".', dataset.name, part_column));
  end if;
  if dataset.part_column is null then
    return rows;
  end if;

  perform private.check_cells(rows, dataset.columns);
  part := private.spelt_part(dataset.columns, dataset.part_column, dataset.parts, part);
  rows := private.rows_in_part(rows, dataset.columns, dataset.part_column, part);
  rows := private.with_known_parts(rows, dataset.part_column, dataset.parts);
  perform private.note_deliveries(dataset, case
    when part is not null then array[part]
    when rows <> '[]' then private.parts_among(rows, dataset.part_column)
    else array(
      select key from jsonb_each(dataset.parts)
      where value ->> 'feed_key_id' = feed_key.id::text and not value @> '{"is_paused": true}'
    )
  end, feed_key.label, feed_key.id);
  return rows;
end $$;
