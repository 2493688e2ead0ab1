// How the web app is cut into files. Left to itself the bundler makes one for each set of pages
// that share a module: over a hundred, which cost more to fetch than to run, and compress badly.
import type { Rolldown } from 'vite';

type Graph = Rolldown.ChunkingContext;

const ENTRY = /app.main\.tsx$/;
const APP = /shell.App\.tsx$/;
const VIEWER = /(wall.Wall|visitor.VisitorPage)\.tsx$/;
const CHART_VIEW = /widgets.(line|area|bar|donut|scatter).View\.tsx$/;
const PLAIN_VIEW = /widgets.(number|progress|leaderboard|table|image).View\.tsx$/;
const TEXT_VIEW = /widgets.text.View\.tsx$/;

/** The module, and all that import it, directly or not. Dynamic imports do not count. */
function dependents(id: string, graph: Graph): string[] {
  const found = new Set([id]);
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
  if (isUsedBy(APP)) return isUsedBy(VIEWER, CHART_VIEW, PLAIN_VIEW, TEXT_VIEW) ? 'shared' : 'app';
  if (isUsedBy(VIEWER)) return null;
  if (isUsedBy(PLAIN_VIEW)) return 'figures';
  return isUsedBy(CHART_VIEW) ? 'charts' : null;
}

export const codeSplitting = {
  includeDependenciesRecursively: false,
  groups: [{ name: chunkOf, debugName: 'surfaces' }],
};
