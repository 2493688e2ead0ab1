import type { CDPSession, Page } from '@playwright/test';

/** Objects, and the typed arrays that hold a dataset's columns. */
function kilobytes({ usedSize, backingStorageSize }) {
  return Math.round((usedSize + backingStorageSize) / 1000);
}

/** Playwright gives a worker no DevTools session, so commands are passed on by the browser's. */
async function workerHeap(browser: CDPSession, targetId: string) {
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId, flatten: false });
  const send = (method: string) =>
    new Promise((resolve, reject) => {
      browser.on('Target.receivedMessageFromTarget', function listener({ message }) {
        const { id, result } = JSON.parse(message);
        if (id === undefined) return;
        browser.off('Target.receivedMessageFromTarget', listener);
        resolve(result);
      });
      const message = JSON.stringify({ id: 1, method });
      browser.send('Target.sendMessageToTarget', { sessionId, message }).catch(reject);
    });
  await send('HeapProfiler.collectGarbage');
  const usage = await send('Runtime.getHeapUsage');
  await browser.send('Target.detachFromTarget', { sessionId });
  return kilobytes(usage);
}

/** The page's heap without compiled code, which grows as V8 optimises and is no leak. */
async function dataHeap(tab: CDPSession) {
  const chunks: string[] = [];
  const keep = ({ chunk }) => chunks.push(chunk);
  tab.on('HeapProfiler.addHeapSnapshotChunk', keep);
  await tab.send('HeapProfiler.takeHeapSnapshot');
  tab.off('HeapProfiler.addHeapSnapshotChunk', keep);

  const { snapshot, nodes } = JSON.parse(chunks.join(''));
  const { node_fields: fields, node_types: types } = snapshot.meta;
  let bytes = 0;
  for (let node = 0; node < nodes.length; node += fields.length) {
    const isData = !['code', 'native'].includes(types[0][nodes[node]]);
    if (isData) bytes += nodes[node + fields.indexOf('self_size')];
  }
  return Math.round(bytes / 1000);
}

/** The topics that a page has joined and not left, as its sockets tell. */
function watchChannels(page: Page) {
  const topics = new Set<string>();
  page.on('websocket', (socket) => {
    socket.on('close', () => topics.clear());
    socket.on('framesent', ({ payload }) => {
      const [, , topic, event] = JSON.parse(payload.toString());
      if (event === 'phx_join') topics.add(topic);
      if (event === 'phx_leave') topics.delete(topic);
    });
  });
  return topics;
}

/** Call it before the page loads. Returns a function that collects garbage and reads every gauge. */
export async function attachGauges(page: Page) {
  const channels = watchChannels(page);
  const tab = await page.context().newCDPSession(page);
  const browser = await page.context().browser()!.newBrowserCDPSession();

  return async function read() {
    await tab.send('HeapProfiler.collectGarbage');
    await tab.send('HeapProfiler.collectGarbage');
    const pageHeap = kilobytes(await tab.send('Runtime.getHeapUsage'));
    const { nodes, jsEventListeners } = await tab.send('Memory.getDOMCounters');
    const { targetInfos } = await browser.send('Target.getTargets');
    let workerHeaps = 0;
    for (const { type, targetId } of targetInfos) {
      if (type === 'worker') workerHeaps += await workerHeap(browser, targetId);
    }
    return {
      'page heap, kB': pageHeap,
      'page data, kB': await dataHeap(tab),
      'worker heap, kB': workerHeaps,
      'DOM nodes': nodes,
      listeners: jsEventListeners,
      channels: channels.size,
    };
  };
}
