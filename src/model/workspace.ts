export const ROLES = ['viewer', 'editor', 'owner'] as const;
export type Role = (typeof ROLES)[number];

export interface Workspace {
  id: string;
  name: string;
  time_zone: string;
  week_start: number;
  created_at: string;
  allows_sharing: boolean;
  requires_second_factor: boolean;
  /** Whoever the company's provider has verified at one of these joins as a viewer. */
  joining_domains: string[];
  /** These four are described in `Calendar`. */
  fiscal_year_start: number;
  working_days: number[];
  holidays: string[];
  locale: string | null;
}

export interface Member {
  id: string;
  workspace_id: string;
  user_id: string;
  role: Role;
  name: string;
  email: string;
  joined_at: string;
}

export interface Invitation {
  id: string;
  workspace_id: string;
  token: string;
  role: Role;
  created_at: string;
  expires_at: string;
}

/** What a link leads to, for someone who has yet to sign in. */
export interface InvitationSummary {
  workspace_name: string;
  inviter_name: string | null;
  role: Role;
}

/** Something that needs no account, and that a member could go on using after their removal. */
export interface WayIn {
  id: string;
  kind: 'feed_key' | 'screen' | 'file_link' | 'share' | 'destination' | 'source' | 'invitation';
  name: string;
  created_at: string;
  /** False for an invitation, and for what has no recorded maker. */
  is_theirs: boolean;
}

/** What an account may do on the installation as a whole. */
export interface Permissions {
  is_administrator: boolean;
  may_create_workspaces: boolean;
  anyone_creates_workspaces: boolean;
  /** Those of its workspaces that stay shut until it has a second factor. */
  locked_workspaces: Pick<Workspace, 'id' | 'name'>[];
}
