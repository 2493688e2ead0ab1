-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- What a member could go on using after their removal, since it needs no account of theirs. Those
-- that are not known to be theirs have no recorded maker, or are invitations that anyone may hold.
create or replace function private.ways_in(member private.members)
returns table (id uuid, kind text, name text, created_at timestamptz, is_theirs boolean)
language sql stable set search_path = '' as $$
  select keys.id, 'feed_key', format('%s, for %s', label, datasets.name), keys.created_at,
    keys.created_by is not null
  from private.feed_keys as keys join private.datasets on datasets.id = dataset_id
  where workspace_id = member.workspace_id and coalesce(keys.created_by, member.user_id) = member.user_id
  union all
  select id, 'screen', name, paired_at, paired_by is not null from private.screens
  where workspace_id = member.workspace_id and coalesce(paired_by, member.user_id) = member.user_id
  union all
  select links.id, 'file_link', name, links.created_at, true
  from private.file_links as links join private.files on files.id = file_id
  where workspace_id = member.workspace_id and created_by = member.user_id and expires_at > now()
  union all
  select id, 'share', name, created_at, true from public.shares
  where workspace_id = member.workspace_id and created_by = member.user_id and coalesce(expires_at > now(), true)
  union all
  select id, 'invitation', format('For %ss', role), created_at, false from public.invitations
  where workspace_id = member.workspace_id and created_by is distinct from member.user_id
$$;

create or replace function private.close_ways_in(member private.members, ids uuid[])
returns void language plpgsql set search_path = '' as $$
declare
  way record;
begin
  for way in select id, kind from private.ways_in(member) where id = any (ids) order by kind, id loop
    case way.kind
      when 'feed_key' then perform public.revoke_feed_key(way.id);
      when 'screen' then perform public.revoke_screen(way.id);
      when 'file_link' then perform public.revoke_file_link(way.id);
      when 'share' then perform public.revoke_share(way.id);
      when 'invitation' then perform public.revoke_invitation(way.id);
    end case;
  end loop;
end $$;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
