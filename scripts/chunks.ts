// How the web app is cut into files. Left to itself the bundler makes one for each set of pages
// that share a module: over a hundred, which cost more to fetch than to run, and compress badly.
import path from 'node:path';
import type { Rolldown } from 'vite';

type Graph = Rolldown.ChunkingContext;

const ENTRY = /app.main\.tsx$/;
/** The outbox imports the second on demand, which must not fail for want of a network. */
const APP = /(shell.App\.tsx|model.text-merge\.ts)$/;
const VIEWER = /(wall.Wall|visitor.VisitorPage)\.tsx$/;
const COMPUTING_WALL = /wall.computed-boards\.ts$/;
const CHART_VIEW = /widgets.(line|area|bar|donut|scatter).View\.tsx$/;
const PLAIN_VIEW = /widgets.(number|progress|leaderboard|table|image).View\.tsx$/;
const TEXT_VIEW = /widgets.text.View\.tsx$/;
const ICON = /lucide-react.dist.esm.icons./;
const ICON_LIST = /lucide-react\.m?js$/;

/** Every icon is imported through one list, so an icon's own importers are those that name it. */
function importersOfIcon(id: string, graph: Graph): string[] {
  const list = graph.getModuleInfo(
    graph.getModuleInfo(id)!.importers.find((it) => ICON_LIST.test(it)) ?? '',
  );
  const line = list?.code?.split('\n').find((it) => it.includes(`/${path.basename(id)}`));
  const names = line?.match(/(?<= as )\w+/g) ?? [];
  const named = new RegExp(`\\b(${names.join('|')})\\b[^;]*lucide-react`);
  return list?.importers.filter((it) => named.test(graph.getModuleInfo(it)?.code ?? '')) ?? [];
}

/** The module, and all that import it, directly or not. Dynamic imports do not count. */
function dependents(id: string, graph: Graph): string[] {
  const found = new Set(ICON.test(id) ? importersOfIcon(id, graph) : [id]);
  for (const module of found) {
    for (const importer of graph.getModuleInfo(module)?.importers ?? []) found.add(importer);
  }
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
  if (isUsedBy(VIEWER)) return null;
  if (isUsedBy(PLAIN_VIEW)) return 'figures';
  return isUsedBy(CHART_VIEW) ? 'charts' : null;
}

export const codeSplitting = {
  includeDependenciesRecursively: false,
  groups: [{ name: chunkOf, debugName: 'surfaces' }],
};
