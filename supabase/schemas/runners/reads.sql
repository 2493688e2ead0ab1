-- How a runner reads. Its key passes row-level security, and what it reads is named by settings
-- that any editor can write, so each of these keeps it to the workspace of its lease.
create function private.require_leased(lease uuid, stream uuid)
returns void language plpgsql stable set search_path = '' as $$
begin
  if not exists (
    select from private.leases join private.streams using (workspace_id)
    where leases.id = lease and streams.id = stream
  ) then
    perform private.refuse(404, 'This was deleted, or is not of this lease''s workspace.');
  end if;
end $$;

create function public.read_leased_changes(lease uuid, stream uuid, after bigint default null)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, stream);
  return public.read_changes(stream, after);
end $$;

create function public.read_leased_records(
  lease uuid, dataset uuid, after bigint default 0, since bigint default null, spans jsonb default null
) returns json language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  return public.read_records(dataset, after, since, spans);
end $$;

create function public.hold_leased_records(lease uuid, dataset uuid, since bigint)
returns void language plpgsql security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, dataset);
  perform private.renew_hold(dataset, since);
end $$;

create function private.is_runners_view(view text) returns boolean language sql immutable set search_path = ''
return view = any ('{alerts, boards, datasets, sources, widgets}');

-- Without the views that a runner has no use for, such as a board's activity.
create function public.read_leased_entities(lease uuid, stream uuid, views jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
begin
  perform private.require_leased(lease, stream);
  return public.read_entities(stream, jsonb_object_agg(key, value))
  from jsonb_each(views) where private.is_runners_view(key);
end $$;

-- The rows of a view that have the values in `slice`.
create function public.read_leased_view(lease uuid, view text, slice jsonb)
returns jsonb language plpgsql stable security definer set search_path = '' as $$
declare
  found_rows jsonb;
begin
  if not private.is_runners_view(view) then
    perform private.refuse(400, format('A runner has no use for "%s".', view));
  end if;
  execute format(
    'select coalesce(jsonb_agg(entity order by id), ''[]'') from public.%I as entity
     where workspace_id = (select workspace_id from private.leases where id = $1) %s',
    view, (select string_agg(format('and %I = %L', key, value), ' ') from jsonb_each_text(slice))
  ) into found_rows using lease;
  return found_rows;
end $$;

grant execute on function
  public.read_leased_changes, public.read_leased_records, public.hold_leased_records,
  public.read_leased_entities, public.read_leased_view
to service_role;
