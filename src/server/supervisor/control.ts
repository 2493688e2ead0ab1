/**
 * A running server holds its data folder, so commands ask it to act for them. They speak HTTP
 * over the folder's lock socket, which no network reaches, and show the folder's secret key.
 */
import { once } from 'node:events';
import http from 'node:http';
import type { Socket } from 'node:net';
import { json } from 'node:stream/consumers';
import type { Call, Operation } from '../backend/protocol.ts';
import { createDataFolder, type DataFolder, readSecrets } from '../data-folder.ts';
import { type Failure, fromFailure, OperatorError, toFailure } from '../errors.ts';
import { reachHolder, takeLock } from '../folder-lock.ts';
import { isSameSecret } from '../tokens.ts';
import type { Supervisor } from './supervisor.ts';

type Command = [name: Operation, ...args: unknown[]];

interface Answer {
  result?: unknown;
  failure?: Failure;
}

/** Locks the folder until the returned server is closed. */
export async function holdFolder(folder: DataFolder): Promise<http.Server> {
  await createDataFolder(folder);
  const control = http.createServer();
  if (await takeLock(folder.root, 'server', control)) return control;
  throw new OperatorError(
    `The data folder ${folder.root} is in use by another Tallywall. Stop that one, or choose another folder with --data.`,
  );
}

/** Resolves when the supervisor has started. Commands that come sooner wait for that too. */
export function obeyCommands(control: http.Server, supervisor: Supervisor): Promise<void> {
  const started = supervisor.started();

  async function answer(request: http.IncomingMessage): Promise<Answer> {
    try {
      await started;
      const { secrets, call } = supervisor;
      if (!isSameSecret(request.headers.authorization, `Bearer ${secrets.secretKey}`)) {
        throw new OperatorError('The running server does not accept the key in secrets.json.');
      }
      const command = (await json(request)) as Command;
      return { result: await (call as (...command: Command) => Promise<unknown>)(...command) };
    } catch (error) {
      return { failure: toFailure(error) };
    }
  }
  const bigintsAsText = (_key: string, value: unknown): unknown =>
    typeof value === 'bigint' ? String(value) : value;

  control.on('request', (request, response) => {
    void answer(request).then((body) => response.end(JSON.stringify(body, bigintsAsText)));
  });
  return started;
}

async function send(socket: Socket, folder: DataFolder, command: Command): Promise<unknown> {
  const headers = { authorization: `Bearer ${(await readSecrets(folder))?.secretKey}` };
  const request = http.request({ method: 'POST', headers, createConnection: () => socket });
  const [response] = (await once(request.end(JSON.stringify(command)), 'response')) as [
    http.IncomingMessage,
  ];
  const { result, failure } = (await json(response)) as Answer;
  if (failure) throw fromFailure(failure);
  return result;
}

/** Sends operations to the server that holds the folder. */
export function callServer(folder: DataFolder): Call {
  return (async (...command: Command) => {
    const socket = await reachHolder(folder.root, 'server');
    if (!socket) throw new OperatorError(`No server is running on ${folder.root}.`);
    return send(socket, folder, command).finally(() => socket.destroy());
  }) as Call;
}
