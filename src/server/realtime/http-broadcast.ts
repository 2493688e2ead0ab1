/** Broadcasts sent without a socket: `httpSend()`, and `send()` on a channel not yet joined. */
import { Hono, type HonoRequest } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { claimsOfApiKey, TokenError } from '../tokens.ts';
import { accessTo, type Authority } from './access.ts';
import { type Broadcast, jsonBroadcast, MAX_PAYLOAD_BYTES } from './frames.ts';
import type { RoomName, Rooms } from './rooms.ts';

const batchSchema = z.object({
  messages: z
    .array(
      z.object({
        topic: z.string(),
        event: z.string(),
        payload: z.unknown().optional(),
        private: z.boolean().nullish(),
      }),
    )
    .max(100),
});

export function httpBroadcast(rooms: Rooms, authority: Authority): Hono {
  async function send(request: HonoRequest, room: RoomName, message: Broadcast): Promise<boolean> {
    const bearer = request.header('authorization')?.replace(/^Bearer\s*/i, '');
    const access = await accessTo(room, bearer || (request.header('apikey') ?? ''), authority);
    if (access.writeBroadcast) rooms.find(room)?.broadcast(message);
    return access.writeBroadcast;
  }

  return new Hono()
    .onError((error, c) => {
      if (error instanceof TokenError) return c.json({ message: error.message }, 401);
      const isMalformed = error instanceof SyntaxError || error instanceof z.ZodError;
      if (isMalformed) return c.json({ message: 'The body is not a valid broadcast' }, 422);
      return c.json({ message: 'The database is unavailable' }, 503);
    })
    .use(async (c, next) => {
      const hasKey = claimsOfApiKey(c.req.header('apikey') ?? null, authority.secrets);
      return hasKey ? next() : c.json({ message: 'Invalid API key' }, 401);
    })
    .use(
      bodyLimit({
        maxSize: MAX_PAYLOAD_BYTES,
        onError: (c) => c.json({ message: 'Payload size exceeds the limit of 256 KB' }, 422),
      }),
    )
    .post('/', async (c) => {
      for (const message of batchSchema.parse(await c.req.json()).messages) {
        const room = { name: message.topic, isPrivate: message.private === true };
        await send(c.req, room, jsonBroadcast(message.event, message.payload));
      }
      return c.body(null, 202);
    })
    .post('/:topic/events/:event', async (c) => {
      const { topic, event } = c.req.param();
      const message: Broadcast =
        c.req.header('content-type') === 'application/octet-stream'
          ? { event, encoding: 'raw', body: Buffer.from(await c.req.arrayBuffer()) }
          : jsonBroadcast(event, await c.req.json());
      const room = { name: topic, isPrivate: c.req.query('private') === 'true' };
      const isSent = await send(c.req, room, message);
      return isSent ? c.body(null, 202) : c.json({ message: 'Unauthorized' }, 403);
    });
}
