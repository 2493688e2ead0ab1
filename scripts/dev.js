// npm run dev: Vite's hot reload in front of the real backend. Flags reach `serve`.
import { spawn } from 'node:child_process';
import { buildIfStale, CLI, installIfNeeded, ROOT } from './project.js';

installIfNeeded();
buildIfStale('node');
const { createServer } = await import('vite');

const args = [CLI, 'serve', '--port', '0', ...process.argv.slice(2)];
const backend = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'inherit'] });
backend.on('exit', (code) => process.exit(code ?? 1));
process.on('exit', () => backend.kill());

const target = await new Promise((resolve) => {
  backend.stdout.once('data', (line) => resolve(/http:\S+/.exec(line)[0]));
});
backend.stdout.pipe(process.stdout);

const backendPaths = '^/((auth|rest|storage|functions|realtime)/v1/|healthz$|config\\.json)';
const vite = await createServer({
  configFile: `${ROOT}/vite.config.ts`,
  clearScreen: false,
  server: { proxy: { [backendPaths]: { target, ws: true } } },
});
await vite.listen();
vite.printUrls();
