// The bare `ws` server: passes each message on to every other client.
import { WebSocketServer } from 'ws';

const server = new WebSocketServer({ host: '127.0.0.1', port: 0 }, () =>
  process.send!(server.address()!),
);
server.on('connection', (sender) => {
  sender.on('message', (message) => {
    for (const client of server.clients) {
      if (client !== sender) client.send(message, { binary: false });
    }
  });
});
process.on('disconnect', () => process.exit());
