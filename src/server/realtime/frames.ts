/** Realtime's wire formats: Phoenix frames as JSON, and broadcasts also as bytes. */
import { z } from 'zod';

/** Version 1 frames are objects. Version 2 frames are arrays, or binary. */
export type Version = '1.0.0' | '2.0.0';

export interface Frame {
  joinRef: string | null;
  ref: string | null;
  topic: string;
  event: string;
  payload: unknown;
}

export interface Broadcast {
  event: string;
  encoding: 'json' | 'raw';
  body: Buffer;
  /** The id of the stored message, if the database sent it. */
  id?: string;
}

export interface IncomingFrame extends Frame {
  bytes: number;
  broadcast?: Broadcast;
}

export const MAX_PAYLOAD_BYTES = 256 * 1024;

const BINARY_PUSH = 3;
const BINARY_BROADCAST = 4;
const PUSH_HEADER_BYTES = 7;

const ref = z
  .union([z.string(), z.number().transform(String)])
  .nullable()
  .default(null);
const topic = z.string().max(512);
const arrayFrame = z.tuple([ref, ref, topic, z.string(), z.unknown()]);
const objectFrame = z.object({
  join_ref: ref,
  ref,
  topic,
  event: z.string(),
  payload: z.unknown(),
});
const textBroadcast = z.object({ event: z.string(), payload: z.unknown().optional() });

export function jsonBroadcast(event: string, payload: unknown): Broadcast {
  return { event, encoding: 'json', body: Buffer.from(JSON.stringify(payload ?? {})) };
}

function decodeText(text: string, version: Version): Frame {
  if (version === '1.0.0') {
    const { join_ref: joinRef, payload, ...rest } = objectFrame.parse(JSON.parse(text));
    return { joinRef, payload, ...rest };
  }
  const [joinRef, ref, topic, event, payload] = arrayFrame.parse(JSON.parse(text));
  return { joinRef, ref, topic, event, payload };
}

function decodeBinary(data: Buffer): IncomingFrame {
  if (data.readUInt8(0) !== BINARY_PUSH) throw new Error('Unknown kind of frame');
  let offset = PUSH_HEADER_BYTES;
  const field = (lengthAt: number): string =>
    data.toString('utf8', offset, (offset += data.readUInt8(lengthAt)));
  const [joinRef, ref, topic, event] = [field(1), field(2), field(3), field(4), field(5)];
  if (offset > data.length) throw new Error('The frame is cut short');

  const body = data.subarray(offset);
  const encoding = data.readUInt8(6) === 1 ? 'json' : 'raw';
  // Passed on unchecked, bad JSON would throw in every receiver.
  if (encoding === 'json') JSON.parse(body.toString());
  const broadcast: Broadcast = { event, encoding, body };
  return { joinRef, ref, topic, event: 'broadcast', payload: null, bytes: data.length, broadcast };
}

/** Throws if the frame is malformed. */
export function decodeFrame(data: Buffer, isBinary: boolean, version: Version): IncomingFrame {
  if (isBinary) return decodeBinary(data);
  const frame: IncomingFrame = { ...decodeText(data.toString(), version), bytes: data.length };
  if (frame.event !== 'broadcast') return frame;
  const { event, payload } = textBroadcast.parse(frame.payload);
  return { ...frame, broadcast: jsonBroadcast(event, payload) };
}

export function encodeFrame(frame: Frame, version: Version): string {
  const { joinRef, ref, topic, event, payload } = frame;
  return JSON.stringify(
    version === '1.0.0'
      ? { join_ref: joinRef, ref, topic, event, payload }
      : [joinRef, ref, topic, event, payload],
  );
}

/** Undefined for raw bytes that this version, or names this long, cannot carry. */
export function encodeBroadcast(
  topic: string,
  { event, encoding, body, id }: Broadcast,
  version: Version,
): Buffer | undefined {
  if (encoding === 'json') {
    // Joined as text, so that the body is not parsed again.
    const envelope = JSON.stringify({ type: 'broadcast', event, meta: id && { id } });
    const payload = `${envelope.slice(0, -1)},"payload":${body.toString()}}`;
    const name = JSON.stringify(topic);
    // As bytes, or each socket would encode it again.
    return Buffer.from(
      version === '1.0.0'
        ? `{"ref":null,"topic":${name},"event":"broadcast","payload":${payload}}`
        : `[null,null,${name},"broadcast",${payload}]`,
    );
  }
  const names = [Buffer.from(topic), Buffer.from(event)];
  const lengths = names.map((name) => name.length);
  if (version === '1.0.0' || Math.max(...lengths) > 255) return undefined;
  return Buffer.concat([Buffer.from([BINARY_BROADCAST, ...lengths, 0, 0]), ...names, body]);
}
