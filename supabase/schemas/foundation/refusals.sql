-- Ends the request with an HTTP status and a message that is fit to show to a person. PostgREST
-- also puts the message in the status line, where a line break or too much text from a user's name
-- or value would make a proxy answer 502.
create function private.refuse(status integer, message text, detail jsonb default '{}')
returns void language plpgsql set search_path = '' as $$
declare
  line text := regexp_replace(message, '[\x01-\x1f\x7f]+', ' ', 'g');
begin
  if length(line) > 700 then
    line := left(line, 400) || '…' || right(line, 299);
  end if;
  raise exception using errcode = 'PT' || status, message = line, detail = detail::text;
end $$;
grant execute on function private.refuse to authenticated;

create function private.checked_name(name text, of_what text)
returns text language plpgsql set search_path = '' as $$
begin
  if coalesce(btrim(name), '') = '' then
    perform private.refuse(422, format('The %s needs a name.', of_what));
  end if;
  if length(btrim(name)) > 200 then
    perform private.refuse(422, format('The %s''s name is longer than 200 characters.', of_what));
  end if;
  return btrim(name);
end $$;

create function private.check_list(list jsonb, of_what text)
returns void language plpgsql set search_path = '' as $$
begin
  if jsonb_typeof(list) is distinct from 'array' or jsonb_array_length(list) > 500
    or jsonb_path_exists(list, 'strict $[*] ? (@.type() != "object")') then
    perform private.refuse(422, format('The %s must be a list of at most 500 objects.', of_what));
  end if;
end $$;
