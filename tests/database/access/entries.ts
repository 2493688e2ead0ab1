// Who may do what. The walk fails for anything in the database that has no entry here.
import { newId } from '../../../src/model/id.ts';
import { ACCOUNTS, EDITORS, EVERYONE, MEMBERS, READERS, SIGNED_IN, type World } from './world.ts';

const NOBODY: string[] = [];
const OWNER = ['owner'];
/** Feed functions are for callers with no login, and a key. */
const KEY_HOLDER = ['visitor'];

/** Who sees any row of each table and view. Nobody may write to one directly. */
export const RELATIONS: Record<string, string[]> = {
  'private.board_activity': MEMBERS,
  'private.boards': READERS,
  'private.changes': READERS,
  'private.datasets': READERS,
  'private.departures': NOBODY,
  'private.dropped_datasets': NOBODY,
  'private.expiry_passes': NOBODY,
  'private.feed_keys': EDITORS,
  'private.feed_requests': EDITORS,
  'private.file_links': EDITORS,
  'private.files': READERS,
  'private.holds': NOBODY,
  'private.import_matches': NOBODY,
  'private.import_overlaps': NOBODY,
  'private.import_steps': NOBODY,
  'private.imports': MEMBERS,
  'private.invitations': OWNER,
  'private.members': MEMBERS,
  'private.mutations': NOBODY,
  'private.pairing_codes': NOBODY,
  'private.pairing_guesses': NOBODY,
  'private.profiles': ACCOUNTS,
  'private.record_versions': READERS,
  'private.screen_grants': ['screen'],
  'private.screens': READERS,
  'private.settings': NOBODY,
  'private.slow_chores': NOBODY,
  'private.streams': READERS,
  'private.widgets': READERS,
  'private.workspaces': MEMBERS,
  'public.board_activity': MEMBERS,
  'public.boards': READERS,
  'public.datasets': READERS,
  'public.deleted_boards': MEMBERS,
  'public.feed_keys': EDITORS,
  'public.feed_requests': EDITORS,
  'public.file_links': EDITORS,
  'public.files': MEMBERS,
  'public.imports': MEMBERS,
  'public.invitations': OWNER,
  'public.members': MEMBERS,
  'public.paired_screens': READERS,
  'public.records': READERS,
  'public.screens': READERS,
  'public.widgets': READERS,
  'public.workspaces': MEMBERS,
};

/** The private functions that policies and views call as the reader. The API exposes none. */
export const POLICY_HELPERS = [
  'column_list',
  'edits_dataset',
  'epoch',
  'held_generation',
  'lives_in',
  'may_enter',
  'own_screen',
  'readable_generation',
  'records_in',
  'refuse',
  'renew_hold',
  'role_in',
];

export const BUCKETS = { files: { read: READERS, write: EDITORS } };

/** For each function, who may call it, and arguments that are sound for them. */
export function functionsIn(world: World): Record<string, [string[], object]> {
  const { workspace, dataset, board, screen, key, bystander: member } = world;
  const file = world.upload.id;
  const running = { dataset: world.importing, import: world.running };
  const feeding = { key, import: world.feedImport };
  return {
    accept_invitation: [ACCOUNTS, { token: world.invitation.token }],
    allow_workspace_creation: [OWNER, { allowed: true }],
    announce_on_screen: [EDITORS, { screen, message: 'Lunch' }],
    begin_feed_import: [KEY_HOLDER, { ...feeding, mode: 'append', source: 'x' }],
    begin_import: [EDITORS, { dataset, import: newId(), mode: 'append', source: 'x' }],
    begin_restore: [EDITORS, { dataset, import: newId(), before_import: world.committed }],
    begin_upload: [EDITORS, { workspace, name: 'a', size: 1, type: '' }],
    cancel_feed_import: [KEY_HOLDER, feeding],
    cancel_import: [EDITORS, running],
    change_columns: [EDITORS, { dataset, changes: [{ id: 'c1', name: 'Thing' }] }],
    check_in_screen: [['anonymous', 'screen'], { secret: 'c'.repeat(32) }],
    copy_file: [EDITORS, { file, name: 'b' }],
    create_board: [EDITORS, { workspace, name: 'b' }],
    create_dataset: [EDITORS, { workspace, name: 'b' }],
    create_feed_key: [EDITORS, { dataset }],
    create_file_link: [MEMBERS, { file }],
    create_invitation: [OWNER, { workspace }],
    create_workspace: [OWNER, { name: 'b' }],
    delete_board: [EDITORS, { board }],
    delete_dataset: [EDITORS, { dataset }],
    delete_files: [EDITORS, { workspace, ids: [file] }],
    delete_workspace: [OWNER, { workspace }],
    describe_feed: [KEY_HOLDER, { key }],
    edit_records: [EDITORS, { dataset, remove: [1] }],
    edit_widgets: [EDITORS, { board, additions: [{ kind: 'text' }] }],
    expire_mailed_links: [SIGNED_IN, {}],
    feature_board: [EDITORS, { screen, board }],
    finish_feed_import: [KEY_HOLDER, { ...feeding, batches: 0 }],
    finish_import: [EDITORS, running],
    finish_upload: [EDITORS, { file }],
    hand_over_workspace: [OWNER, { member }],
    hold_records: [READERS, { dataset, since: 0 }],
    identify_screen: [EDITORS, { screen }],
    is_new_installation: [EVERYONE, {}],
    log_feed_refusal: [KEY_HOLDER, { key, mode: '', status: 400, message: 'x' }],
    maintain: [NOBODY, {}],
    move_files: [EDITORS, { workspace, folders: { [file]: 'b' } }],
    pair_screen: [EDITORS, { workspace, code: world.code }],
    read_account: [SIGNED_IN, {}],
    read_changes: [READERS, { stream: dataset, after: 0 }],
    read_clock: [SIGNED_IN, {}],
    read_file_link: [NOBODY, { token: world.fileLink.token }],
    read_invitation: [EVERYONE, { token: world.invitation.token }],
    read_records: [READERS, { dataset }],
    read_ways_in: [OWNER, { member }],
    reload_screen: [EDITORS, { screen }],
    remove_member: [OWNER, { member }],
    rename_file: [EDITORS, { file, name: 'b' }],
    replace_text: [EDITORS, { board, widget: world.widget, before: '', after: 'x' }],
    restore_board: [EDITORS, { board: world.deletedBoard }],
    revoke_feed_key: [EDITORS, { feed_key: world.feedKey }],
    revoke_file_link: [EDITORS, { link: world.fileLink.id }],
    revoke_invitation: [OWNER, { invitation: world.invitation.id }],
    revoke_screen: [EDITORS, { screen }],
    set_member_role: [OWNER, { member, role: 'viewer' }],
    set_retention: [EDITORS, { dataset, keep_rows: 1 }],
    update_board: [EDITORS, { board, patch: { name: 'b' } }],
    update_dataset: [EDITORS, { dataset, patch: { name: 'b' } }],
    update_screen: [EDITORS, { screen, name: 'b' }],
    update_workspace: [OWNER, { workspace, name: 'b' }],
    withdraw_mutation: [SIGNED_IN, { mutation: newId() }],
    write_feed: [KEY_HOLDER, { key, mode: 'append', rows: '[]' }],
    write_feed_batch: [KEY_HOLDER, { ...feeding, batch: 0, rows: '[]' }],
    write_import_batch: [EDITORS, { ...running, batch: 0, rows: '[]' }],
  };
}

export const CHANNEL_POLICIES = [
  "A stream's readers hear it",
  'Members hear a room',
  'Members speak in a room',
  'People hear their own topic',
];

/** For each kind of topic, who may join it and who may send on it. */
export function topicsIn(world: World, topicOf: (stream: string) => string) {
  return [
    { topic: topicOf(world.workspace), join: MEMBERS, send: NOBODY },
    { topic: topicOf(world.dataset), join: READERS, send: NOBODY },
    { topic: topicOf(world.importing), join: MEMBERS, send: NOBODY },
    { topic: topicOf(world.board), join: READERS, send: NOBODY },
    { topic: topicOf(world.screen), join: READERS, send: NOBODY },
    { topic: `room:${topicOf(world.workspace)}`, join: MEMBERS, send: MEMBERS },
    { topic: `room:${topicOf(world.board)}`, join: MEMBERS, send: MEMBERS },
    { topic: `user:${world.actors.viewer.user.id}`, join: ['viewer'], send: NOBODY },
    { topic: 'anything else', join: NOBODY, send: NOBODY },
  ];
}
