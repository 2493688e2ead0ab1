-- Written by `npm run migration` from supabase/schemas/, but for the parts marked "By hand".

-- By hand: changes to existing tables and enums.
-- End of the part by hand.

-- For someone who gave up on a call: uses up its id, so that a copy which is still on its way does
-- nothing. Answers false if the call had applied already.
create function public.withdraw_mutation(mutation uuid)
returns boolean language plpgsql security definer set search_path = '' as $$
begin
  -- Anyone can get a login, and only members may leave rows behind.
  perform private.is_repeat(mutation, '1 hour') from private.members where user_id = auth.uid() limit 1;
  return private.first_answer(mutation) is null;
end $$;

grant execute on function public.withdraw_mutation to authenticated;

-- By hand: changes to rows, and whatever needs the definitions above.
-- End of the part by hand.
