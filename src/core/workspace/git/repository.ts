import { spawn } from 'node:child_process';
import { constants, setPriority } from 'node:os';
import { join, resolve } from 'node:path';
import { UsageError } from '../../domain/errors';
import { childEnvironment, findProgram } from '../../process';
import { decodeNames, encodeNames } from '../disk/names';
import { pathWithin } from '../../util/paths';

/**
 * Keeps git from starting a program of the user's, from fetching, and from trusting less of a
 * file's times than it could.
 */
const SETTINGS = [
  'core.fsmonitor=',
  'core.untrackedCache=false',
  'core.trustctime=true',
  'core.checkStat=default',
  'core.safecrlf=false',
  'protocol.allow=never',
];
const VARIABLES = {
  GIT_OPTIONAL_LOCKS: '0',
  GIT_NO_LAZY_FETCH: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_FLUSH: '0',
  LC_ALL: 'C',
};
const READ_SETTINGS = '^(core|filter|index|extensions|remote|branch)\\.';
/** These write to .git even when git only compares. */
const WRITING_FILTERS = ['lfs', 'annex'];
const LONGEST_COMPLAINT = 2000;

export interface GitProgram {
  path: string;
  env: Record<string, string>;
  /** A folder of ours for objects that git makes in passing. */
  spareObjects: string;
}

export interface GitCall {
  input?: string;
  cwd?: string;
  env?: Record<string, string>;
  /** Exit statuses that are no failure, besides 0. */
  alsoFine?: number[];
  /** Lets git run the user's filters, but for those that write. */
  withFilters?: boolean;
  /** Long work that should give way to a run's turns. */
  inBackground?: boolean;
}

export async function findGit(spareObjects: string): Promise<GitProgram | undefined> {
  const path = await findProgram('git');
  const inherited = Object.entries(childEnvironment()).filter(
    ([name]) => !/^GIT_(\w+_PATHSPECS|TRACE)/i.test(name),
  );
  return path
    ? { path, env: { ...Object.fromEntries(inherited), ...VARIABLES }, spareObjects }
    : undefined;
}

function lowerPriority(pid: number): void {
  try {
    setPriority(pid, constants.priority.PRIORITY_BELOW_NORMAL);
  } catch {
    // It has ended, or runs lower already.
  }
}

/** As git reads a path where a line feed or a colon would end it. */
export function quotedForGit(path: string): string {
  return `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}

/**
 * A repository as seen from one folder of its work tree. Nothing that is run through it writes to
 * the repository.
 */
export class Repository {
  /** The top of the work tree. */
  top = '';
  gitDir = '';
  /** Holds the objects and refs; not `gitDir` in a linked worktree. */
  commonDir = '';
  /** Whether its blobs have the names that the store gives to the same bytes. */
  usesSha1 = true;
  #config = new Map<string, string>();

  private constructor(
    readonly program: GitProgram,
    readonly folder: string,
  ) {}

  /** Undefined outside a work tree, and in one that git refuses to trust. */
  static async open(program: GitProgram, folder: string): Promise<Repository | undefined> {
    const repository = new Repository(program, folder);
    return repository.#discover().then(
      (isWorkTree) => (isWorkTree ? repository : undefined),
      () => undefined,
    );
  }

  async #discover(): Promise<boolean> {
    const [folders, config] = await Promise.all([
      this.text([
        'rev-parse',
        '--is-inside-work-tree',
        '--show-cdup',
        '--git-dir',
        '--git-common-dir',
      ]),
      this.list(['config', '-z', '--get-regexp', READ_SETTINGS], {
        alsoFine: [1],
      }),
    ]);
    const [inside, top = '', gitDir = '', commonDir = ''] = folders.split('\n');
    this.top = resolve(this.folder, top);
    this.gitDir = resolve(this.folder, gitDir);
    this.commonDir = resolve(this.folder, commonDir);
    this.#config = new Map(
      config.map((entry) => entry.split('\n')).map(([key = '', value = 'true']) => [key, value]),
    );
    this.usesSha1 = (this.setting('extensions.objectformat') ?? 'sha1') === 'sha1';
    return inside === 'true';
  }

  /** The way from the top to the folder: empty, or ending in a slash. */
  get prefix(): string {
    const way = pathWithin(this.top, this.folder);
    return way ? `${way}/` : '';
  }

  /** Git writes tree objects whenever it unfolds a sparse index, even to list it. */
  get env(): Record<string, string> {
    const { env, spareObjects } = this.program;
    if (this.isOff('index.sparse', 'false')) return env;
    return {
      ...env,
      GIT_OBJECT_DIRECTORY: spareObjects,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: quotedForGit(join(this.commonDir, 'objects')),
    };
  }

  /** The settings that we read, with their values as written. */
  get config(): ReadonlyMap<string, string> {
    return this.#config;
  }

  /** Whether blobs may be missing, for git to fetch when it needs them. */
  get isPartialClone(): boolean {
    const mark = /^(remote\..*\.promisor|extensions\.partialclone)$/;
    return [...this.#config.keys()].some((key) => mark.test(key));
  }

  /** By its name in lower case. */
  setting(key: string): string | undefined {
    return this.#config.get(key)?.toLowerCase();
  }

  isOff(key: string, byDefault: 'true' | 'false'): boolean {
    return ['false', 'no', 'off', '0', ''].includes(this.setting(key) ?? byDefault);
  }

  /** Settings for `-c`. */
  settings({ withFilters = false } = {}): string[] {
    const filters = new Set(
      [...this.#config.keys()].flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []),
    );
    const switchOff = (name: string): string[] =>
      ['clean=', 'smudge=', 'process=', 'required=false'].map((off) => `filter.${name}.${off}`);
    const unwanted = [...filters].filter((name) => !withFilters || WRITING_FILTERS.includes(name));
    return [...SETTINGS, ...unwanted.flatMap(switchOff)];
  }

  /** Git waits while the reader is busy, and is stopped when the reader stops. */
  async *stream(
    args: string[],
    { input, env, cwd = this.folder, alsoFine = [], inBackground, withFilters }: GitCall = {},
  ): AsyncGenerator<Buffer> {
    const settings = this.settings({ withFilters }).flatMap((setting) => ['-c', setting]);
    const child = spawn(this.program.path, [...settings, ...args], {
      cwd,
      env: { ...this.env, ...env },
      windowsHide: true,
    });
    if (inBackground && child.pid) lowerPriority(child.pid);
    let complaint = '';
    const ended = new Promise<number | null>((settle) => {
      child.on('close', settle).on('error', (error) => {
        complaint = error.message;
        settle(null);
      });
    });
    child.stderr.on('data', (chunk: Buffer) => {
      complaint = (complaint + chunk.toString()).slice(-LONGEST_COMPLAINT);
    });
    child.stdin.on('error', () => undefined).end(input ? encodeNames(input) : undefined);
    try {
      yield* child.stdout as AsyncIterable<Buffer>;
      const status = await ended;
      if (status !== 0 && !alsoFine.includes(status ?? -1)) {
        throw new UsageError(`Git failed in ${cwd}: ${complaint.trim()}`);
      }
    } finally {
      child.kill();
    }
  }

  /**
   * For output whose records end in NUL. It comes in batches, so a long listing is never whole in
   * memory.
   */
  async *batches(args: string[], call?: GitCall): AsyncGenerator<string[]> {
    let rest: Buffer = Buffer.alloc(0);
    for await (const chunk of this.stream(args, call)) {
      const bytes = Buffer.concat([rest, chunk]);
      const end = bytes.lastIndexOf(0);
      if (end >= 0) yield decodeNames(bytes.subarray(0, end)).split('\0');
      rest = bytes.subarray(end + 1);
    }
    if (rest.length > 0) yield [decodeNames(rest)];
  }

  async list(args: string[], call?: GitCall): Promise<string[]> {
    const batches: string[][] = [];
    for await (const batch of this.batches(args, call)) batches.push(batch);
    return batches.flat();
  }

  async text(args: string[], call?: GitCall): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.stream(args, call)) chunks.push(chunk);
    return decodeNames(Buffer.concat(chunks));
  }
}
