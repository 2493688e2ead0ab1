// npm run bench: builds the product, bundles the benchmark (Node 20 cannot run TypeScript) and runs it.
import path from 'node:path';
import { build } from 'vite';
import { buildIfStale, ROOT } from '../../scripts/project.js';

process.env.AS_SHIPPED = '1';
for (const target of ['node', 'web']) buildIfStale(target);

const entry = (file) => path.join(import.meta.dirname, file);
await build({
  configFile: false,
  publicDir: false,
  logLevel: 'warn',
  build: {
    ssr: true,
    target: 'node20',
    // Two folders down, like tests/support, whose files find the project from where they are.
    outDir: path.join(ROOT, '.bench/build'),
    rolldownOptions: {
      input: {
        main: entry('main.ts'),
        'engine-round': entry('lines/engine-round.ts'),
        'filter-round': entry('lines/filter-round.ts'),
        'lookup-round': entry('lines/lookup-round.ts'),
        'relay-server': entry('support/relay-server.ts'),
      },
      output: { chunkFileNames: '[name].js' },
    },
  },
});
await import('../../.bench/build/main.js');
