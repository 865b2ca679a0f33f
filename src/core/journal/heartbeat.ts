// A file that is touched while a command runs. After a crash, its time tells the command's changes
// from later ones.
import { stat, writeFile } from 'node:fs/promises';

const BEAT_MS = 250;

export async function withHeartbeat<Value>(
  path: string,
  work: () => Promise<Value>,
): Promise<Value> {
  const timer = setInterval(() => {
    writeFile(path, '.', { mode: 0o600 }).catch(() => undefined);
  }, BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
  }
}

/** 0 if there was none. */
export async function lastHeartbeat(path: string): Promise<number> {
  const stats = await stat(path).catch(() => undefined);
  return stats?.mtimeMs ?? 0;
}
