/**
 * Dead code. `knip` counts a use by a test, and `knip --production` does not, so it finds what only
 * tests keep alive. A pattern that ends in `!` is part of the product.
 */
export default ({ production }) => ({
  entry: [
    'src/app/main.tsx!',
    'src/cli/main.ts!',
    'src/server/backend/main.ts!',
    'src/runner/*.{process,thread}.ts!',
    'supabase/functions/*/index.ts!',
    '.ci/*.js',
    'scripts/sql/command.ts',
    'tests/bench/{main,*soak,lines/engine-round,support/relay-server}.ts',
  ],
  project: ['{src,supabase}/**/*.{ts,tsx,css}!', '{.ci,e2e,scripts,tests}/**/*.{js,ts,tsx}'],
  compilers: { css: (text) => text.match(/(?<=@)import [^;]+/g)?.join('\n') ?? '' },
  // A type may be exported because a signature names it, and anything else for its test.
  ignoreExportsUsedInFile: production || { interface: true, type: true },
  // The product bundles its libraries, which is why they are development dependencies.
  exclude: production ? ['unlisted', 'dependencies'] : [],
  ignoreBinaries: ['prlimit', 'unshare'],
  treatConfigHintsAsErrors: !production,
});
