import { createHash, randomBytes } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { messageOf, StoreError } from '../domain/errors';
import {
  type Evidence,
  evidenceKey,
  type EvidenceRequest,
  evidenceSchema,
} from '../domain/evidence';
import { parseJsonAs } from '../util/json';

/**
 * Part of the name of every cached test run. Raise it whenever the same request could give another
 * report, as when a runner is read differently. Release 0.1.0 wrote version 1.
 */
const EVIDENCE_VERSION = 3;

const memorySchema = z.looseObject({
  allowedCommands: z.array(z.string()).default([]),
  /** Ids of waived findings about failures that the base has too. */
  waivedFailures: z.array(z.string()).default([]),
  /** What those findings said, by id. */
  waivedSummaries: z.record(z.string(), z.string()).default({}),
  /** Ids of findings whose waiver was taken back. Earlier runs may still hold it. */
  withdrawnWaivers: z.array(z.string()).default([]),
  /** The command that the user named. `null`: they said that there are no tests. */
  testCommand: z.string().nullable().optional(),
  /** The command that was found at that time, if any. Once another is found, that one is used. */
  testCommandReplaces: z.string().optional(),
});
/** What the user has decided for a workspace. */
export type Memory = z.infer<typeof memorySchema>;

export function defaultHome(
  env: NodeJS.ProcessEnv = process.env,
  platform: NodeJS.Platform = process.platform,
): string {
  if (env.PROOFLOOP_HOME) return resolve(env.PROOFLOOP_HOME);
  if (platform === 'win32') {
    return join(env.LOCALAPPDATA || join(homedir(), 'AppData', 'Local'), 'proofloop');
  }
  if (platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'proofloop');
  return join(env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'proofloop');
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 24);
}

export interface StoredRun {
  id: string;
  journalBytes: number;
}

/** One workspace's folder in the store. */
export class Store {
  readonly folder: string;
  readonly lockPath: string;
  readonly snapshotsFolder: string;
  readonly buildCacheFolder: string;
  readonly evidenceFolder: string;
  readonly #memoryPath: string;

  constructor(
    readonly home: string,
    root: string,
  ) {
    // Windows hosts differ in the case of the drive letter.
    const key = process.platform === 'win32' ? root.toLowerCase() : root;
    this.folder = join(home, 'workspaces', digest(key));
    this.#memoryPath = join(this.folder, 'memory.json');
    this.lockPath = join(this.folder, 'lock');
    this.snapshotsFolder = join(this.folder, 'snapshots');
    this.buildCacheFolder = join(this.folder, 'build-cache');
    this.evidenceFolder = join(this.folder, 'evidence');
  }

  async create(): Promise<void> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 }).catch((error: unknown) => {
      throw new StoreError(
        `The store ${this.home} cannot be written (${messageOf(error)}). Set PROOFLOOP_HOME to a folder that can.`,
      );
    });
  }

  /** Sorts by the time of its making. */
  newRunId(): string {
    const time = new Date().toISOString().replace(/[-:.Z]/g, '');
    return `${time.replace('T', '-')}-${randomBytes(2).toString('hex')}`;
  }

  runFolder(id: string): string {
    return join(this.folder, 'runs', id);
  }

  journalPath(id: string): string {
    return join(this.runFolder(id), 'journal.jsonl');
  }

  heartbeatPath(id: string): string {
    return join(this.runFolder(id), 'pulse');
  }

  /** Newest first. A run that crashed before its first line is left out. */
  async runs(): Promise<StoredRun[]> {
    const ids = await readdir(join(this.folder, 'runs')).catch(() => []);
    const newestFirst = ids.sort().reverse();
    const runs = await Promise.all(
      newestFirst.map(async (id) => {
        const stats = await stat(this.journalPath(id)).catch(() => undefined);
        return { id, journalBytes: stats?.size ?? 0 };
      }),
    );
    return runs.filter(({ journalBytes }) => journalBytes > 0);
  }

  async memory(): Promise<Memory> {
    const stored = await this.readJson(this.#memoryPath, memorySchema);
    return stored ?? memorySchema.parse({});
  }

  async remember(change: (memory: Memory) => Partial<Memory>): Promise<void> {
    const memory = await this.memory();
    await this.writeJson(this.#memoryPath, { ...memory, ...change(memory) });
  }

  /** In base64. It stays for as long as its run does. */
  image(runId: string, hash: string): Promise<string | undefined> {
    return this.readJson(this.#imagePath(runId, hash), z.string());
  }

  keepImage(runId: string, hash: string, data: string): Promise<void> {
    return this.writeJson(this.#imagePath(runId, hash), data);
  }

  cachedEvidence(request: EvidenceRequest): Promise<Evidence | undefined> {
    if (request.isRepeat) return Promise.resolve(undefined);
    return this.readJson(this.#evidencePath(request), evidenceSchema);
  }

  cacheEvidence(evidence: Evidence): Promise<void> {
    return this.writeJson(this.#evidencePath(evidence.request), evidence);
  }

  forgetEvidence(request: EvidenceRequest): Promise<void> {
    return rm(this.#evidencePath(request), { force: true });
  }

  async readJson<Value>(path: string, schema: z.ZodType<Value>): Promise<Value | undefined> {
    const text = await readFile(path, 'utf8').catch(() => undefined);
    return parseJsonAs(schema, text);
  }

  /** Whole or not at all. */
  async writeJson(path: string, value: unknown): Promise<void> {
    const draft = `${path}.${randomBytes(4).toString('hex')}`;
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(draft, JSON.stringify(value), { mode: 0o600 });
      await rename(draft, path);
    } catch (error) {
      await rm(draft, { force: true }).catch(() => undefined);
      throw new StoreError(`${path} could not be written: ${messageOf(error)}`);
    }
  }

  #imagePath(runId: string, hash: string): string {
    return join(this.runFolder(runId), 'images', `${hash}.json`);
  }

  #evidencePath(request: EvidenceRequest): string {
    const name = digest(`${EVIDENCE_VERSION} ${evidenceKey(request)}`);
    return join(this.evidenceFolder, `${name}.json`);
  }
}
