const TIME_TO_START_MS = 60_000;

/** Saves a blob as a file. The name may be anything a person typed. */
export function download(blob: Blob, fileName: string): void {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(blob);
  link.download = fileName.replaceAll(/[\\/:*?"<>|\p{Cc}]+/gu, '-');
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), TIME_TO_START_MS);
}
