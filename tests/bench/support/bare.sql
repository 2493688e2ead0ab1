-- The reference: rows as jsonb under a primary key. No other index, no policy, no check, no log.
create table private.bare_rows (id bigint primary key, cells jsonb not null);

create function public.bare_write(after bigint, rows jsonb)
returns void language sql security definer
begin atomic
  insert into private.bare_rows
  select after + ordinality, value from jsonb_array_elements(rows) with ordinality;
end;

create function public.bare_read(after bigint)
returns json language sql stable security definer
return (
  select json_agg(cells)
  from (select cells from private.bare_rows where id > after order by id limit 10000) as page
);

create function public.bare_edit(id bigint, cells jsonb)
returns void language sql security definer
begin atomic
  insert into private.bare_rows values (id, cells)
  on conflict on constraint bare_rows_pkey do update set cells = excluded.cells;
end;

grant execute on function public.bare_write, public.bare_read, public.bare_edit to authenticated;
