import { lookupOf, nameOfRequest, requestOf } from '../../src/model/lookup.ts';
import { CLOCK } from './orders.ts';

/**
 * Ties engines together by their lookups, as the client does across workers. Give them by name,
 * sources first, with any columns that filters reach. Returns the function that passes changes on.
 */
export function linked(engines, reached = {}) {
  const askers = [];
  for (const [name, engine] of Object.entries(engines)) {
    const ids = [...engine.columns.map(({ id }) => id), ...(reached[name] ?? [])];
    for (const request of ids.flatMap((id) => lookupOf(id, engine.columns) ?? []).map(requestOf)) {
      engines[request.dataset].offer(askers.push([engine, nameOfRequest(request)]) - 1, request);
    }
  }
  return (clock = CLOCK) => {
    for (const source of Object.values(engines)) {
      for (const [key, update] of source.offered(clock)) {
        const [engine, name] = askers[key];
        if (update) engine.updateSource(name, structuredClone(update));
      }
    }
  };
}
