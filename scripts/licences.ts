// A build carries the licences of the packages that it bundles. Vite's own `build.license` misses
// those that only a worker or a style sheet brings in, such as the font.
import fs from 'node:fs';
import path from 'node:path';
import type { Plugin, Rolldown } from 'vite';

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice|third[-_]?party)/i;

function noticeOf(folder: string): string {
  const read = (file: string): string => fs.readFileSync(path.join(folder, file), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = fs.readdirSync(folder, { withFileTypes: true });
  const texts = files.filter((file) => file.isFile() && NOTICE_FILE.test(file.name));
  if (!license && texts.length === 0) throw new Error(`${name} has no licence to bundle it under.`);
  const heading = `## ${name} ${version} (${license ?? 'see below'})`;
  // A few packages name their licence and ship no text.
  const credit = author ? [`By ${author.name ?? author}`] : [];
  return [heading, ...credit, ...texts.map((file) => read(file.name))].join('\n\n');
}

/** `collect` goes in each worker's build, and `write` in the build that holds them. */
export function licences(): Record<'collect' | 'write', Plugin> {
  const folders = new Set<string>();

  function collect(bundle: Rolldown.OutputBundle, root: string): void {
    for (const output of Object.values(bundle)) {
      for (const file of output.type === 'chunk' ? output.moduleIds : output.originalFileNames) {
        const folder = !file.startsWith('\0') && PACKAGE_FOLDER.exec(path.resolve(root, file))?.[0];
        if (folder) folders.add(folder);
      }
    }
  }

  return {
    collect: {
      name: 'collect-licences',
      generateBundle(_options, bundle) {
        collect(bundle, this.environment.config.root);
      },
    },
    write: {
      name: 'write-licences',
      generateBundle(_options, bundle) {
        collect(bundle, this.environment.config.root);
        const notices = [...new Set([...folders].map(noticeOf))].sort();
        const source = `${['# Licences of the bundled packages', ...notices].join('\n\n')}\n`;
        this.emitFile({ type: 'asset', fileName: 'LICENCES.md', source });
      },
    },
  };
}
