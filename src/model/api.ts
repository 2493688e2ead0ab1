// The database's functions and views as TypeScript calls them. Names and arguments are generated
// into database.ts. SQL cannot say what is inside a JSON value, so that is said here.
import type { Alert, AlertEvent, WatchedAlert } from './alert.ts';
import type { Activity, Board, DeletedBoard, Widget } from './board.ts';
import type { Comment, ReadComments } from './comment.ts';
import { FUNCTIONS_WITH_MUTATION, type Database } from './database.ts';
import type { Dataset } from './dataset.ts';
import type { FeedKey, FeedRequest, FeedTarget } from './feed.ts';
import type { FileLink, LinkedFile, StoredFile } from './file.ts';
import type {
  BatchAnswer,
  BeginAnswer,
  FinishAnswer,
  FirstImport,
  Import,
  ImportCounts,
  RestorePreview,
  Stretch,
} from './import.ts';
import type { Destination, InboxMessage, OutgoingMessage } from './message.ts';
import type { ResultsPage } from './publication.ts';
import type { RowEvent, RowId } from './row.ts';
import type { ClaimedWork, RunnerStatus } from './runner.ts';
import type { Digest, Tracker } from './schedule.ts';
import type { CheckIn, PairedScreen, Screen } from './screen.ts';
import type { Share, SharePage } from './share.ts';
import type { StoredSnapshot } from './snapshot.ts';
import type { Link, Pull, Source, SourcePreview } from './source.ts';
import type { Change, ChangePage, EntityChange } from './stream.ts';
import type {
  Invitation,
  InvitationSummary,
  Member,
  Permissions,
  WayIn,
  Workspace,
} from './workspace.ts';

type Functions = Database['public']['Functions'];
type Views = Database['public']['Views'];

export type FunctionName = keyof Functions;
export type ArgsOf<Name extends FunctionName> = Functions[Name]['Args'];

/** Refuses keys that are not wanted, which TypeScript lets through in a variable or a spread. */
export type Exact<Given, Wanted> = Given & Record<Exclude<keyof Given, keyof Wanted>, never>;

/** Fails to compile if it names a function that the database lacks. */
type ByFunction<
  Table extends { [Name in keyof Table]: Name extends FunctionName ? unknown : never },
> = Table;

type JsonAnswers = ByFunction<{
  accept_invitation: { workspace_id: string };
  add_comment: { id: string };
  begin_feed_import: BeginAnswer;
  begin_import: BeginAnswer;
  begin_pull: Pull | null;
  begin_pull_import: BeginAnswer;
  begin_source_preview: Link | null;
  begin_restore: BeginAnswer;
  begin_upload: { id: string; storage_key: string };
  check_in_screen: CheckIn;
  claim_work: ClaimedWork;
  create_share: { id: string; token: string };
  create_board: { id: string };
  create_file_link: { id: string; token: string };
  create_workspace: { id: string };
  describe_feed: FeedTarget & { answer: ImportCounts | null };
  edit_records: { seq: number; ids: RowId[] };
  finish_feed_import: FinishAnswer;
  finish_import: FinishAnswer;
  finish_pull_import: FinishAnswer;
  pair_screen: { id?: string; problem?: string };
  preview_restore: Stretch<RestorePreview>;
  preview_source: { id: string };
  preview_retention: Stretch<{ expired: number }>;
  read_account: Permissions;
  read_board_results: ResultsPage;
  read_changes: ChangePage<Change>;
  read_entities: ChangePage<EntityChange>;
  read_file_link: LinkedFile | null;
  read_first_import: FirstImport | null;
  read_invitation: InvitationSummary;
  read_members_without_factor: string[];
  read_next_messages: OutgoingMessage[];
  read_presented_results: ResultsPage;
  read_row_changes: RowEvent[];
  read_snapshot: StoredSnapshot | null;
  read_source_preview: SourcePreview;
  read_watched_alerts: WatchedAlert[];
  read_ways_in: WayIn[];
  replace_text: { seq?: number; present?: string };
  read_runner_health: RunnerStatus;
  read_runner_status: RunnerStatus;
  read_screen_results: ResultsPage;
  read_share: SharePage;
  read_shared_picture: string | null;
  salvage_edit: {
    seq: number;
    ids: RowId[];
    reason?: string;
    left_out?: Partial<Record<number, string[] | null>>;
  };
  save_destination: { id: string; secret?: string };
  save_note: { id: string };
  save_metric: { id: string };
  track_metric: { id: string; dataset: string };
  write_feed: ImportCounts;
  write_feed_batch: BatchAnswer;
  write_import_batch: BatchAnswer;
  write_pull_batch: BatchAnswer;
}>;

export type AnswerOf<Name extends FunctionName> = Name extends keyof JsonAnswers
  ? JsonAnswers[Name]
  : NonNullable<Functions[Name]['Returns']>;

/** Fails to compile if it names a view, or a column of one, that the database lacks. */
type ByView<
  Table extends {
    [View in keyof Table]: View extends keyof Views
      ? Exact<Table[View], Views[View]['Row']>
      : never;
  },
> = Table;

type Rows = ByView<{
  alert_events: AlertEvent;
  alerts: Alert;
  board_activity: Activity;
  boards: Board;
  comments: Comment;
  datasets: Dataset & { seq: number };
  deleted_boards: DeletedBoard;
  destinations: Destination;
  digests: Digest;
  feed_keys: FeedKey;
  feed_requests: FeedRequest;
  file_links: FileLink;
  files: StoredFile;
  imports: Import;
  inbox_messages: InboxMessage;
  invitations: Invitation;
  members: Member;
  paired_screens: PairedScreen;
  read_comments: ReadComments;
  screens: Screen;
  shares: Share;
  sources: Source;
  trackers: Tracker;
  widgets: Widget;
  workspaces: Workspace;
}>;

export type ViewName = keyof Rows;
export type RowOf<View extends ViewName> = Rows[View];

/** Whether a function takes an id by which a repeated call applies only once. */
export function takesMutation(name: FunctionName): boolean {
  return (FUNCTIONS_WITH_MUTATION as readonly FunctionName[]).includes(name);
}
