// IndexedDB copies a typed array twice on its way back. A blob is read straight into place.
const ARRAY_TYPES = { Uint8Array, Int32Array, Uint32Array, Float32Array, Float64Array };
type ArrayType = keyof typeof ARRAY_TYPES;

/** Below this, a file of its own costs more than the copies. */
const WORTH_A_BLOB_BYTES = 1 << 18;

/** Rebuilds nested objects and maps, with whatever `replace` gives in place of a part. */
async function replaceParts(value: unknown, replace: (part: object) => unknown): Promise<unknown> {
  if (typeof value !== 'object' || value === null) return value;
  const replacement = replace(value);
  if (replacement) return replacement;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return value;

  const parts: [string, unknown][] = value instanceof Map ? [...value] : Object.entries(value);
  const entries = await Promise.all(
    parts.map(async ([key, part]) => [key, await replaceParts(part, replace)] as const),
  );
  return value instanceof Map ? new Map(entries) : Object.fromEntries(entries);
}

export function arraysToBlobs(value: object): Promise<unknown> {
  return replaceParts(value, (part) => {
    if (!ArrayBuffer.isView(part) || part.byteLength < WORTH_A_BLOB_BYTES) return undefined;
    const blob = new Blob([part as ArrayBufferView<ArrayBuffer>]);
    return { arrayType: part.constructor.name, blob };
  });
}

export function blobsToArrays(value: unknown): Promise<unknown> {
  return replaceParts(value, (part) => {
    const { arrayType, blob } = part as { arrayType?: ArrayType; blob?: Blob };
    return arrayType && blob?.arrayBuffer().then((bytes) => new ARRAY_TYPES[arrayType](bytes));
  });
}
