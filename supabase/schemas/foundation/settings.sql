-- The installation's settings. The first migration adds the one row.
create table private.settings (
  is_only_row boolean primary key default true check (is_only_row),
  -- Renewed when a backup is restored, so that clients ahead of the database start again.
  epoch uuid not null default gen_random_uuid(),
  -- How many messages one stream may broadcast each second.
  message_budget integer not null default 20 check (message_budget >= 4),
  -- How many requests one feed key may make each second, after a burst of twice that.
  feed_rate integer not null default 200 check (feed_rate > 0),
  -- A public deployment names its first owner before anyone signs up.
  first_owner_email text,
  has_first_owner boolean not null default false,
  administrator_id uuid references auth.users on delete set null,
  anyone_creates_workspaces boolean not null default false,
  -- Set when a runner first checks in; see private.set_has_runner.
  has_runner boolean not null default false,
  -- How many requests to share links one address may make each second.
  visitor_rate integer not null default 100 check (visitor_rate > 0)
);
alter table private.settings enable row level security;
