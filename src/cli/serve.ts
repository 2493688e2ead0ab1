import { Command, InvalidArgumentError } from 'commander';
import type { BackendAddress } from '../runner/backend.ts';
import { namingFullDisk } from '../server/disk-space.ts';
import { serve, type RunningServer } from '../server/serve.ts';
import { DEFAULT_PORT, readSettings } from '../server/settings.ts';
import { dataOption } from './options.ts';
import { runnerHealth, superviseRunner } from './own-runner.ts';

interface Options {
  port: number;
  host?: string | true;
  data: string;
}

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

async function run({ port, host = '127.0.0.1', data }: Options): Promise<void> {
  const settings = readSettings();
  const backend = (): BackendAddress => ({ url: server.addresses.local, key: server.secretKey() });
  const describeHealth = async (): Promise<object> => ({ runner: await runnerHealth(backend()) });
  const server: RunningServer = await namingFullDisk(data, () =>
    serve({ port, data, host: host === true ? '0.0.0.0' : host, describeHealth }, settings),
  );
  const stopRunner = settings.RUNNER ? superviseRunner(backend, server.siteUrl) : undefined;
  const stopRequested = new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
  });
  const { local, network } = server.addresses;
  const lines = network.map((address) => `On your network: ${address}`);
  console.log([`Tallywall is ready at ${local}`, ...lines].join('\n'));

  await stopRequested;
  await stopRunner?.();
  await server.stop();
  // A client that never answers the closing of its socket would keep the process alive.
  process.exit(0);
}

export const serveCommand = new Command('serve')
  .description('run the app and its backend')
  .option('--port <number>', 'the port to listen on; 0 picks a free one', parsePort, DEFAULT_PORT)
  .option('--host [address]', 'listen on the network, not only on this machine')
  .addOption(dataOption())
  .action(run);
