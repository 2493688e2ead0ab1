-- 244 random bits, as hexadecimal.
create function private.new_secret() returns text language sql volatile set search_path = ''
return replace(gen_random_uuid()::text || gen_random_uuid()::text, '-', '');

create function private.hash_secret(secret text) returns text language sql immutable set search_path = ''
return encode(sha256(convert_to(secret, 'utf8')), 'hex');
