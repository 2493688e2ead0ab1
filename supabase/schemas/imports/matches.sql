-- The older records that an import's rows have matched, changed or not. A row for each would cost
-- as much as finding them, so each has a bit: bit b of word w is record 64 w + b. Cleared by maintain().
create table private.import_matches (
  import_id uuid,
  word bigint,
  bits bigint not null,
  primary key (import_id, word)
);
alter table private.import_matches enable row level security;

create function private.bit_of(record_id bigint) returns bigint language sql immutable
return 1::bigint << (record_id & 63)::integer;

-- Refuses a record that has been matched before.
create function private.note_matches(import private.imports, ids bigint[])
returns void language plpgsql set search_path = '' as $$
declare
  repeats boolean;
begin
  with words as materialized (
    select id >> 6 as word, bit_or(private.bit_of(id)) as bits from unnest(ids) as id group by 1
  ), noted as (
    insert into private.import_matches as known (import_id, word, bits) select import.id, word, bits from words
    on conflict (import_id, word) do update set bits = known.bits | excluded.bits where known.bits & excluded.bits = 0
    returning word
  )
  select sum(bit_count(bits::bit(64))) < cardinality(ids) or count(*) > (select count(*) from noted)
  into repeats from words;
  if repeats then
    perform private.refuse_repeated_key(import);
  end if;
end $$;

-- The ids in a range that have been matched, and a few on either side.
create function private.matches_between(import_id uuid, first bigint, last bigint)
returns setof bigint language sql stable as $$
  select word * 64 + place from private.import_matches, generate_series(0, 63) as place
  where import_matches.import_id = matches_between.import_id and word between first >> 6 and last >> 6
    and bits & private.bit_of(place) <> 0;
$$;

-- How far a sweep may skip from where it stands, because every id up to there has been matched.
create function private.matched_through(import private.imports)
returns bigint language sql stable set search_path = '' as $$
  select greatest(import.swept_to, (
    select (word + (bits = -1)::integer) * 64 - 1
    from (
      select word, bits, lead(word) over (order by word) as next_word from private.import_matches
      where import_id = import.id and word >= (import.swept_to + 1) >> 6
    ) as ahead
    where (bits <> -1 or next_word is distinct from word + 1) and exists (
      select from private.import_matches where import_id = import.id and word = (import.swept_to + 1) >> 6
    )
    order by word limit 1
  ));
$$;
