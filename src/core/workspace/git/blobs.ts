import { LIMITS } from '../../domain/limits';
import type { Repository } from './repository';

const WRITES_AT_ONCE = 32;
const LINE_FEED = 0x0a;

const asLines = (hashes: string[]): string => `${hashes.join('\n')}\n`;

/** In the order asked; NaN for a blob that the repository lacks. */
export async function blobSizes(repository: Repository, hashes: string[]): Promise<number[]> {
  if (hashes.length === 0) return [];
  const output = await repository
    .text(['cat-file', '--buffer', '--batch-check=%(objectsize)'], { input: asLines(hashes) })
    .catch(() => '');
  const lines = output.split('\n');
  return hashes.map((_, index) => (/^\d+$/.test(lines[index] ?? '') ? Number(lines[index]) : NaN));
}

/**
 * Hands over those blobs that the repository has and that are within the limit for a file, with one
 * process for all.
 */
export async function readBlobs(
  repository: Repository,
  hashes: string[],
  use: (hash: string, bytes: Buffer) => Promise<unknown>,
): Promise<void> {
  const asked = hashes.filter((hash) => /^[0-9a-f]{40}$/.test(hash));
  if (asked.length === 0 || !repository.usesSha1) return;
  const output = repository.stream(
    ['cat-file', '--buffer', '--batch=%(objectname) %(objectsize)'],
    { input: asLines(asked), alsoFine: [128] },
  );
  let batch: [string, Buffer][] = [];
  let batchBytes = 0;
  const flush = async (): Promise<void> => {
    const results = await Promise.allSettled(batch.map(([hash, bytes]) => use(hash, bytes)));
    for (const result of results) if (result.status === 'rejected') throw result.reason;
    batch = [];
    batchBytes = 0;
  };
  for await (const blob of parseBlobs(output)) {
    batchBytes += blob[1].length;
    batch.push(blob);
    if (batch.length >= WRITES_AT_ONCE || batchBytes > LIMITS.fileBytes / 4) await flush();
  }
  await flush();
}

interface PartialBlob {
  hash: string;
  size: number;
  /** Absent for a blob past the size limit, which is skipped. */
  bytes?: Buffer;
  filled: number;
}

/** Undefined if the line says that the blob is missing. */
function blobAfter(header: string): PartialBlob | undefined {
  const [hash = '', sizeText] = header.split(' ');
  const size = Number(sizeText);
  if (Number.isNaN(size)) return undefined;
  const bytes = size <= LIMITS.fileBytes ? Buffer.allocUnsafe(size) : undefined;
  return { hash, size, bytes, filled: 0 };
}

/**
 * Each blob is a line with its hash and size, its bytes, and a line feed. A missing one is a line
 * alone.
 */
async function* parseBlobs(output: AsyncIterable<Buffer>): AsyncGenerator<[string, Buffer]> {
  let header = '';
  let blob: PartialBlob | undefined;
  for await (const chunk of output) {
    for (let at = 0; at < chunk.length;) {
      if (blob) {
        const count = Math.min(blob.size + 1 - blob.filled, chunk.length - at);
        if (blob.bytes) chunk.copy(blob.bytes, blob.filled, at, at + count);
        blob.filled += count;
        at += count;
        if (blob.filled <= blob.size) continue;
        if (blob.bytes) yield [blob.hash, blob.bytes];
        blob = undefined;
      } else {
        const end = chunk.indexOf(LINE_FEED, at);
        header += chunk.toString('latin1', at, end < 0 ? chunk.length : end);
        if (end < 0) break;
        blob = blobAfter(header);
        header = '';
        at = end + 1;
      }
    }
  }
}
