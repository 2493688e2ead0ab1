import { Unavailable } from '../../src/sync/errors.ts';
import type { TopicListener, Transport } from '../../src/sync/transport.ts';
import type { Random } from '../support/random.ts';

/** The real transport, behind a network that loses, repeats and reorders, and can be cut. */
export function unreliable(real: Transport, random: Random, faultRate = 0.2) {
  const listeners = new Set<TopicListener>();
  let isCut = false;
  const fault = () => random.chance(faultRate);

  async function request<Answer>(send: () => Promise<Answer>) {
    if (isCut || (fault() && random.chance(0.3))) throw new Unavailable('The request was lost.');
    const answer = await send();
    if (isCut || (fault() && random.chance(0.3))) throw new Unavailable('The answer was lost.');
    return answer;
  }

  const transport: Transport = {
    call: (name, args) => request(() => real.call(name, args)),
    download: (...args) => request(() => real.download(...args)),
    select: (...args) => request(() => real.select(...args)),
    listen(topic, listener) {
      const held: (() => void)[] = [];
      listeners.add(listener);
      const leave = real.listen(topic, {
        onJoined: listener.onJoined,
        onMessage(event, payload) {
          const deliver = () => listener.onMessage(event, payload);
          if (isCut || fault()) return;
          if (fault()) held.push(deliver);
          else deliver();
          if (fault()) held.push(deliver);
          if (random.chance(0.5)) held.splice(random.below(held.length), 1)[0]?.();
        },
      });
      return () => {
        listeners.delete(listener);
        leave();
      };
    },
  };

  function setCut(cut: boolean) {
    isCut = cut;
    for (const listener of listeners) listener.onJoined(!cut);
  }

  return {
    transport,
    isCut: () => isCut,
    setCut,
    mend() {
      faultRate = 0;
      setCut(false);
    },
  };
}
