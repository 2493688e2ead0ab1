// An old Chromium, as televisions have. Playwright needs a newer one, so this speaks its protocol.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import WebSocket from 'ws';
import { freePort } from '../../tests/support/postgres-cluster.js';
import { expect, test } from './fixtures.ts';

const QT_WITH_CHROMIUM = { 87: '5', 102: '6' };

export async function startTelevision(chromium: keyof typeof QT_WITH_CHROMIUM) {
  const port = await freePort();
  const home = test.info().outputPath('home');
  fs.mkdirSync(home, { recursive: true, mode: 0o700 });
  const script = path.join(import.meta.dirname, 'television.py');
  const program = spawn('/usr/bin/python3', [script, QT_WITH_CHROMIUM[chromium]], {
    stdio: 'ignore',
    env: {
      HOME: home,
      XDG_RUNTIME_DIR: home,
      LANG: 'en_US.UTF-8',
      QT_QPA_PLATFORM: 'offscreen',
      QT_QUICK_BACKEND: 'software',
      QTWEBENGINE_CHROMIUM_FLAGS: '--no-sandbox --disable-gpu --lang=en-US',
      QTWEBENGINE_REMOTE_DEBUGGING: `127.0.0.1:${port}`,
    },
  });

  let socket!: WebSocket;
  await expect(async () => {
    const [page] = await (await fetch(`http://127.0.0.1:${port}/json`)).json();
    socket = new WebSocket(page.webSocketDebuggerUrl);
    await once(socket, 'open');
  }).toPass({ timeout: 60_000 });

  const errors: string[] = [];
  const answers = new EventEmitter();
  socket.on('message', (data: Buffer) => {
    const { id, result, method, params } = JSON.parse(data.toString());
    if (id) answers.emit(String(id), result);
    if (method === 'Runtime.exceptionThrown') errors.push(JSON.stringify(params.exceptionDetails));
    if (method === 'Runtime.consoleAPICalled' && params.type === 'error')
      errors.push(JSON.stringify(params.args));
  });
  let lastId = 0;
  async function send(method: string, params = {}) {
    socket.send(JSON.stringify({ id: (lastId += 1), method, params }));
    return (await once(answers, String(lastId)))[0];
  }
  await send('Runtime.enable');

  return {
    errors,
    goto: (url: string) => send('Page.navigate', { url }),
    async evaluate<Value>(read: () => Value): Promise<Value | undefined> {
      const expression = `(${read.toString()})()`;
      return (await send('Runtime.evaluate', { expression, returnByValue: true }))?.result.value;
    },
    async screenshot(name: string) {
      const { data } = await send('Page.captureScreenshot');
      fs.writeFileSync(test.info().outputPath(`${name}.png`), data, 'base64');
    },
    stop() {
      socket.terminate();
      program.kill('SIGKILL');
    },
  };
}
