-- A link says where a source's rows come from: {kind, url, headers, service_account, list, paging,
-- query}. It may hold secrets, so only a runner reads it.

-- An address without its login and its query, either of which may be a secret.
create function private.shown_address(url text) returns text language sql immutable set search_path = ''
return regexp_replace(
  regexp_replace(url, case when url ~* '^http' then '://[^/?#]*@' else '://.*@' end, '://'), '([?#]).*', '\1…'
);

create function private.shown_link(link jsonb) returns jsonb language sql immutable set search_path = ''
return (link - '{url, headers, service_account}'::text[]) || jsonb_strip_nulls(jsonb_build_object(
  'address', private.shown_address(link ->> 'url'),
  'header_names', array(select jsonb_object_keys(link -> 'headers')),
  'account', link #>> '{service_account, client_email}'
));

-- Its messages never quote what they were given.
create function private.check_link(link jsonb) returns void language plpgsql set search_path = '' as $$
declare
  kind constant text := coalesce(link ->> 'kind', '');
begin
  if kind not in ('url', 'sheet', 'api', 'postgres') then
    perform private.refuse(422, 'A source''s kind is url, sheet, api or postgres.');
  elsif length(link::text) > 30000 then
    perform private.refuse(413, 'A source''s definition can have at most 30,000 characters.');
  elsif kind <> 'postgres' and private.host_of(link ->> 'url') is null then
    perform private.refuse(422, 'The address must start with https:// or http://, and have no spaces.');
  elsif kind = 'sheet' and link ->> 'url' !~ '/spreadsheets/(u/\d+/)?d/' then
    perform private.refuse(422, 'That is not the link of a Google Sheet. Copy it from the browser''s address bar.');
  elsif kind = 'postgres' and coalesce(link ->> 'url', '') !~* '^postgres(ql)?://\S+$' then
    perform private.refuse(422, 'The address must look like postgres://user:password@host/database.');
  elsif kind = 'postgres' and coalesce(btrim(link ->> 'query'), '') = '' then
    perform private.refuse(422, 'A PostgreSQL source needs a query.');
  elsif jsonb_typeof(link -> 'headers') <> 'object' then
    perform private.refuse(422, 'The headers must be an object of names and values.');
  elsif exists (
    select from jsonb_each(link -> 'headers')
    where key !~ '^[\w!#$%&''*+.^`|~-]+$' or jsonb_typeof(value) <> 'string' or value #>> '{}' !~ '^[ -~]*$'
  ) then
    perform private.refuse(422, 'A header needs a name with no spaces, and a value on one line with no accents.');
  elsif link ? 'service_account' and not link -> 'service_account' ?& '{client_email, private_key}' then
    perform private.refuse(422, 'That is not a service account''s key. It is a JSON file with "client_email" and "private_key".');
  elsif link ? 'paging' and coalesce(link #>> '{paging, by}', '') not in ('page', 'offset', 'cursor', 'link') then
    perform private.refuse(422, 'An API is paged by page, offset, cursor or link.');
  elsif link #>> '{paging, by}' = 'cursor' and coalesce(link #>> '{paging, cursor}', '') = '' then
    perform private.refuse(422, 'Say where in each answer the next cursor is, such as "meta.next".');
  end if;
end $$;

-- Another address drops the secrets, so that nobody can have them sent elsewhere.
create function private.patched_link(before jsonb, patch jsonb) returns jsonb language plpgsql set search_path = '' as $$
declare
  link jsonb;
begin
  if jsonb_typeof(patch) is distinct from 'object' then
    perform private.refuse(400, 'The source must be an object with a kind and a url.');
  end if;
  if patch ? 'url' then
    patch := patch || jsonb_build_object('url', btrim(patch ->> 'url'));
  end if;
  if (before || patch) -> 'url' <> before -> 'url' or (before || patch) -> 'kind' <> before -> 'kind' then
    before := before - '{headers, service_account}'::text[];
  end if;
  select coalesce(jsonb_object_agg(key, value), '{}') into link from jsonb_each(before || patch)
  where value <> 'null' and key in ('kind', 'url', 'headers', 'service_account', 'list', 'paging', 'query');
  perform private.check_link(link);
  return link;
end $$;
