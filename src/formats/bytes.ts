const SAMPLE_BYTES = 1 << 16;

export function startsWith(bytes: Uint8Array, ...signature: number[]): boolean {
  return signature.every((byte, index) => bytes[index] === byte);
}

export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function encode(text: string): Uint8Array<ArrayBuffer> {
  return new TextEncoder().encode(text);
}

export function sampleOf(bytes: Uint8Array): string {
  return decode(bytes.subarray(0, SAMPLE_BYTES));
}
