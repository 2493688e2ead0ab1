-- A client that has missed more than a week, 10,000 changes or 32 MB loads afresh instead. One that
-- is loading holds on to what it misses meanwhile.
create function private.is_outdated(change private.changes, stream private.streams)
returns boolean language sql stable as $$
  select (
    change.logged_at < now() - interval '7 days'
    or change.seq <= stream.seq - 10000
    or change.bytes_logged < stream.bytes_logged - 32000000
  ) and not exists (select from private.holds where stream_id = stream.id and seq < change.seq);
$$;

-- A busy feed always leaves something to remove, so only a full step means more.
create function private.prune_changes() returns boolean language plpgsql set search_path = '' as $$
declare
  addresses tid[];
  step integer;
begin
  -- Not at once, since a request that found a hold in force may still be renewing it.
  delete from private.holds where ends_at < now() - interval '10 seconds';

  select array_agg(ctid), private.step_length(array_agg(private.weight_of('') + bytes)) into addresses, step
  from (
    select oldest.ctid, bytes
    from private.streams
    cross join lateral (
      select ctid, pg_column_size(change) as bytes, private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 5000
    ) as oldest
    where oldest.is_outdated and (
      -- Most streams have nothing to prune, which their first change shows.
      select private.is_outdated(changes, streams) from private.changes
      where stream_id = streams.id order by seq limit 1
    )
    limit 5000
  ) as outdated;
  delete from private.changes where ctid = any (addresses[:step]);
  return coalesce(step < cardinality(addresses), false) or step = 5000;
end $$;
