// How the web app is cut into files. Left to itself the bundler makes one for each set of pages
// that share a module: over a hundred, which cost more to fetch than to run, and compress badly.
import path from 'node:path';
import type { Rolldown } from 'vite';

type Graph = Rolldown.ChunkingContext;

const ENTRY = /app.main\.tsx$/;
/** The outbox imports the second on demand, which must not fail for want of a network. */
const APP = /(shell.App\.tsx|model.text-merge\.ts)$/;
const VIEWER = /(wall.Wall|visitor.VisitorPage)\.tsx$/;
/** These start work when they are imported. */
const VIEWERS_OWN = /app.(wall|visitor)\b/;
const COMPUTING_WALL = /wall.computed-boards\.ts$/;
const CHART_VIEW = /widgets.(line|area|bar|donut|scatter).View\.tsx$/;
const PLAIN_VIEW = /widgets.(number|funnel|progress|leaderboard|table|pivot|image).View\.tsx$/;
const TEXT_VIEW = /widgets.text.View\.tsx$/;
const BARREL = /(lucide-react\.m?js|recharts.es6.index\.js)$/;

const knownNames = new Map<string, string[]>();

/** What a module takes from the barrels. */
function namesTaken(id: string, graph: Graph): string[] {
  const names =
    knownNames.get(id) ??
    (graph.getModuleInfo(id)?.code ?? '')
      .split(';')
      .filter((statement) => /from ['"](lucide-react|recharts)['"]/.test(statement))
      .flatMap((statement) => statement.match(/\w+/g) ?? []);
  knownNames.set(id, names);
  return names;
}

/** A barrel passes on a whole library, so of its importers only those that name a module use it. */
function importersThrough(barrel: string, id: string, graph: Graph): string[] {
  const { code, importers } = graph.getModuleInfo(barrel)!;
  const from = new RegExp(`/${path.parse(id).name}(\\.m?js)?['"]`);
  const statement = code?.split(';').find((it) => from.test(it));
  const names = statement?.match(/\w+(?=\s*[,}])/g);
  if (!names) return [];
  return importers.filter((it) => namesTaken(it, graph).some((name) => names.includes(name)));
}

/** Asked of each module thousands of times, and a barrel is slow to read. */
const knownUsers = new Map<string, string[]>();

function directUsers(id: string, graph: Graph): string[] {
  const users =
    knownUsers.get(id) ??
    (graph.getModuleInfo(id)?.importers ?? []).flatMap((importer) =>
      BARREL.test(importer) ? importersThrough(importer, id, graph) : [importer],
    );
  knownUsers.set(id, users);
  return users;
}

/** The module, and all that import it, directly or not. Dynamic imports do not count. */
function dependents(id: string, graph: Graph): string[] {
  const found = new Set([id]);
  for (const module of found) for (const user of directUsers(module, graph)) found.add(user);
  return [...found];
}

/** Null leaves a module to the bundler. Each chunk imports only from those named before it. */
function chunkOf(id: string, graph: Graph): string | null {
  const users = dependents(id, graph);
  const isUsedBy = (...roots: RegExp[]): boolean =>
    users.some((user) => roots.some((root) => root.test(user)));

  if (ENTRY.test(id)) return null;
  if (isUsedBy(ENTRY)) return 'boot';
  if (isUsedBy(APP)) {
    if (isUsedBy(VIEWER, CHART_VIEW, PLAIN_VIEW, TEXT_VIEW)) return 'shared';
    return isUsedBy(COMPUTING_WALL) ? 'rows' : 'app';
  }
  if (VIEWERS_OWN.test(id)) return null;
  if (isUsedBy(VIEWER, PLAIN_VIEW)) return 'figures';
  return isUsedBy(CHART_VIEW) ? 'charts' : null;
}

export const codeSplitting = {
  includeDependenciesRecursively: false,
  groups: [{ name: chunkOf, debugName: 'surfaces' }],
};
