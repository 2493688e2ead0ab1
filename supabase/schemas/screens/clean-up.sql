-- A screen goes back to its playlist by itself; this takes away its access to the board.
create function private.end_featured_boards() returns boolean language plpgsql set search_path = '' as $$
begin
  perform private.set_featured(id, null, null)
  from (
    select id from private.screens where featured_until < now() limit 100 for no key update skip locked
  ) as ended;
  return false;
end $$;

-- Each browser that opens /wall leaves a login behind, whether or not it is ever paired.
create function private.clear_unpaired_screens() returns boolean language plpgsql set search_path = '' as $$
begin
  delete from private.pairing_codes where expires_at < now();
  delete from auth.users where id in (
    select id from auth.users
    where is_anonymous and created_at < now() - interval '1 day'
      and not exists (select from private.screens where user_id = users.id)
      and not exists (select from private.pairing_codes where user_id = users.id)
    limit 1000
  );
  return found;
end $$;
