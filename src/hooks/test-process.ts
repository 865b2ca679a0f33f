import { ChildProcess } from 'node:child_process';
import { delimiter } from 'node:path';
import type { HookSettings } from './protocol';
import { Report } from './report';
import { Selection } from './selection';
import { realPath, textOf } from './test-files';

/** What every asynchronous way to start a child comes down to. */
export interface Spawn {
  file: string;
  args: string[];
  envPairs: string[];
}

interface ReportOptions {
  /** It runs files for a runner that has begun a report of its own. */
  worker?: boolean;
  /** No test file shares a process with another. */
  isolated?: boolean;
  file?: string;
}

/** One Node process under the test command: a launcher such as npm, until a runner claims it. */
export class TestProcess {
  readonly selection: Selection;
  /** The script that Node was started with, with forward slashes. */
  readonly entry = process.argv[1] ? realPath(process.argv[1]).replaceAll('\\', '/') : '';
  private runner: string | undefined;
  private hidden = false;
  private readonly spawnListeners: ((spawn: Spawn) => void)[] = [];

  constructor(readonly settings: HookSettings) {
    this.selection = new Selection(settings);
    beforeEachSpawn((spawn) => {
      // cross-env and package managers can replace NODE_OPTIONS on the way to the runner.
      if (!this.hidden) this.passHooksTo(spawn);
      for (const listener of this.spawnListeners) listener(spawn);
    });
  }

  /** Whether the entry is a file of the project whose text matches. */
  runsOwnFileWith(pattern: RegExp): boolean {
    return this.selection.isOwn(this.entry) && pattern.test(textOf(this.entry));
  }

  isFreeFor(runner: string): boolean {
    return this.runner === undefined || this.runner === runner;
  }

  /** The first runner to ask gets the process. Any other is something that its tests use. */
  claim(runner: string): boolean {
    this.runner ??= runner;
    this.hide();
    return this.runner === runner;
  }

  /** Children now start without the hooks: a runner that a test spawns is no part of the suite. */
  hide(): void {
    if (this.hidden) return;
    this.hidden = true;
    const { preloadOption, shimDir } = this.settings;
    const options = process.env.NODE_OPTIONS?.replaceAll(preloadOption, '').trim();
    if (options) process.env.NODE_OPTIONS = options;
    else delete process.env.NODE_OPTIONS;
    if (shimDir) process.env.PATH = this.withoutShim(process.env.PATH).join(delimiter);
  }

  begin(runner: string, options: ReportOptions = {}): Report {
    const { worker = false, isolated = false, file = '' } = options;
    const report = new Report(this.settings, runner);
    report.add({ type: 'begin', worker, isolated, cwd: process.cwd(), file });
    return report;
  }

  onSpawn(listener: (spawn: Spawn) => void): void {
    this.spawnListeners.push(listener);
  }

  passHooksTo(spawn: Spawn): void {
    const { preloadOption, shimDir } = this.settings;
    const options = variableOf(spawn, 'NODE_OPTIONS') ?? '';
    if (!options.includes(preloadOption)) {
      setVariable(spawn, 'NODE_OPTIONS', `${preloadOption} ${options}`.trim());
    }
    const path = variableOf(spawn, 'PATH');
    if (shimDir && path && !this.hidden) {
      setVariable(spawn, 'PATH', [shimDir, ...this.withoutShim(path)].join(delimiter));
    }
  }

  private withoutShim(path = ''): string[] {
    return path.split(delimiter).filter((folder) => folder !== this.settings.shimDir);
  }
}

function beforeEachSpawn(prepare: (spawn: Spawn) => void): void {
  const prototype = ChildProcess.prototype as unknown as { spawn: (spawn: Spawn) => unknown };
  const original = prototype.spawn;
  prototype.spawn = function spawn(this: unknown, options) {
    prepare(options);
    return original.call(this, options);
  };
}

export function variableOf({ envPairs }: Spawn, name: string): string | undefined {
  return envPairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

function setVariable(spawn: Spawn, name: string, value: string): void {
  const others = spawn.envPairs.filter((pair) => !pair.startsWith(`${name}=`));
  spawn.envPairs = [...others, `${name}=${value}`];
}
