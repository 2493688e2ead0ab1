import { newId } from '../../../src/model/id.ts';
import { addFactor } from '../../support/authenticator.ts';
import type { TestServer } from '../../support/server.ts';
import { call, foundTeam, importRows } from '../../support/team.ts';

export const MEMBERS = ['viewer', 'editor', 'owner'];
export const EDITORS = ['editor', 'owner'];
export const READERS = ['screen', ...MEMBERS];
/** `locked` is an editor of a workspace that requires a second factor, and has none. */
export const ACCOUNTS = ['outsider', 'locked', ...MEMBERS];
export const SIGNED_IN = ['anonymous', 'screen', ...ACCOUNTS];
/** `unpassed` is the owner again, in a session that has not passed their second factor. */
export const EVERYONE = ['visitor', 'unpassed', ...SIGNED_IN];

/** One workspace with one of everything, and someone in each position towards it. */
export async function buildWorld(server: TestServer) {
  const team = await foundTeam(server);
  const { owner, workspace } = team;
  await addFactor(owner);
  const actors = {
    visitor: Object.assign(server.client(), { user: undefined }),
    unpassed: await server.signIn(owner.email),
    anonymous: await server.signInAnonymously(),
    screen: await server.signInAnonymously(),
    outsider: await server.signUp(),
    viewer: await team.invite('Vic', 'viewer'),
    editor: await team.invite('Eve'),
    locked: await team.invite('Lou'),
    owner,
  };
  await Promise.all([actors.viewer, actors.editor].map((member) => addFactor(member)));
  await call(owner, 'require_second_factor', { workspace, required: true });
  const idOf = async (view: string, match: object) =>
    (await owner.from(view).select('id').match(match).single()).data!.id as string;

  await team.invite('Bea');
  const bystander = await idOf('members', { name: 'Bea' });
  const invitation = await call(owner, 'create_invitation', { workspace });

  const stock = () => team.createDataset('Stock', { Item: 'text' }, { rows: [['pens']] });
  const [dataset, importing, feeding] = [await stock(), await stock(), await stock()];
  await importRows(owner, dataset, 'append', [['ink']], { part_column: 'Item' });
  const committed = await idOf('imports', { dataset_id: dataset, generation: 2 });
  const running = newId();
  await call(owner, 'begin_import', {
    dataset: importing,
    import: running,
    mode: 'append',
    source: 'x',
  });

  const key = await call(owner, 'create_feed_key', { dataset: feeding });
  const feedKey = await idOf('feed_keys', { dataset_id: feeding });
  const feedImport = newId();
  await call(actors.visitor, 'write_feed', { key, mode: 'append', rows: '[]' });
  await call(actors.visitor, 'begin_feed_import', {
    key,
    import: feedImport,
    mode: 'append',
    source: 'x',
  });

  const upload = await call(owner, 'begin_upload', {
    workspace,
    name: 'logo.png',
    size: 1,
    type: 'image/png',
  });
  await owner.storage
    .from('files')
    .upload(upload.storage_key, new Uint8Array(1), { contentType: 'image/png' });
  await call(owner, 'finish_upload', { file: upload.id });
  const fileLink = await call(owner, 'create_file_link', { file: upload.id });

  const { id: deletedBoard } = await call(owner, 'create_board', { workspace, name: 'Old' });
  await call(owner, 'delete_board', { board: deletedBoard });
  const widget = crypto.randomUUID();
  const widgets = [
    { id: widget, kind: 'number', dataset_id: dataset },
    { kind: 'image', file_id: upload.id },
  ];
  const { id: board } = await call(owner, 'create_board', { workspace, name: 'Shown', widgets });

  const checkIn = (tv, letter: string) =>
    call(tv, 'check_in_screen', { secret: letter.repeat(32) });
  const { code: used } = await checkIn(actors.screen, 'a');
  const { id: screen } = await call(owner, 'pair_screen', { workspace, code: used });
  const { code } = await checkIn(await server.signInAnonymously(), 'b');
  await call(owner, 'edit_records', { dataset, rows: [{ c1: 'tape' }] });

  const runner = server.withSecretKey();
  await call(runner, 'claim_work', { runner: workspace });
  const share = await call(owner, 'create_share', { board });
  const [lease] = (await call(runner, 'claim_work', { runner: workspace })).leases;
  await server.sql(`update private.leases set ends_at = 'infinity' where true`);
  const jobs = lease.audiences.filter(({ boards }) => boards.includes(board));
  const whole = ({ version }) => [
    { board, version, positions: {}, isWhole: true, head: {}, widgets: { [board]: {} } },
  ];
  const results = Object.fromEntries(jobs.map((job) => [job.id, whole(job)]));
  await call(runner, 'publish_results', { lease: lease.id, results });
  await call(actors.visitor, 'read_share', { token: share.token });
  await call(owner, 'identify_screen', { screen });

  await server.sql(`update private.runners set seen_at = 'infinity' where true`);

  const { id: comment } = await call(owner, 'add_comment', { board, body: 'Why?' });
  await call(owner, 'mark_comments_read', { board, up_to: '2026-01-01' });
  await call(owner, 'present_on_screen', { screen, board });
  const [{ discussion, presented }] = await server.sql(
    `select discussion_id as discussion, (private.presented_audience(screens)).id as presented
     from private.boards, private.screens where boards.id = $1`,
    [board],
  );

  return {
    comment,
    discussion,
    presented,
    ...(await addBackgroundWork(team, runner, lease.id, dataset, board)),
    snapshot: await addSnapshot(team, runner, lease.id, dataset),
    lease: lease.id,
    share,
    audiences: Object.fromEntries(jobs.map(({ kind, id }) => [kind, id])),
    team,
    actors,
    workspace,
    bystander,
    invitation,
    dataset,
    importing,
    committed,
    running,
    key,
    feedKey,
    feedImport,
    upload,
    fileLink,
    board,
    widget,
    deletedBoard,
    screen,
    code,
  };
}

async function addSnapshot({ owner }, runner, lease: string, dataset: string) {
  const { epoch, seq } = await call(owner, 'read_changes', { stream: dataset });
  const stamp = { id: newId(), epoch, seq, column_types: {}, row_count: 0 };
  const written = { lease, dataset, stamp, part: 0, base64: '', is_last: true };
  await call(runner, 'write_snapshot_part', written);
  return written;
}

async function addBackgroundWork(team, runner, lease: string, dataset: string, board: string) {
  const { owner, workspace } = team;
  const save = async (name: string, args: object) => (await call(owner, name, args)).id;
  const url = 'https://example.com/rows';
  const destination = await save('save_destination', {
    workspace,
    destination: { name: 'a', kind: 'webhook', url },
  });
  await call(owner, 'test_destination', { destination });

  const alert = await save('save_alert', { dataset, alert: { name: 'a', when: 'row' } });
  const events = [{ type: 'alert.fired', lines: [] }];
  const check = {
    id: alert,
    revision: 1,
    status: 'ok',
    rows: { put: [[1, 1]] },
    events,
    messages: events,
  };
  await call(runner, 'record_alerts', { lease, checks: [check] });
  await call(runner, 'rest_alerts', { lease, positions: {} });

  const linked = await team.createDataset('Linked', { Item: 'text' });
  const source = await save('save_source', { dataset: linked, source: { kind: 'url', url } });
  const pullImport = newId();
  await call(runner, 'begin_pull_import', { lease, source, version: 1, import: pullImport });
  const preview = await save('preview_source', { workspace, source: { id: source } });
  await call(runner, 'write_source_preview', { lease, preview, chunk: 0, base64: '' });

  const metric = await save('save_metric', {
    dataset,
    metric: { name: 'Rows', measure: { op: 'count' } },
  });
  const tracker = await save('track_metric', { dataset, metric });
  const digest = await save('save_digest', { board, digest: { destinations: [destination] } });
  return { destination, alert, linked, source, pullImport, preview, metric, tracker, digest };
}

export type World = Awaited<ReturnType<typeof buildWorld>>;
