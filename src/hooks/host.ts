import { ChildProcess } from 'node:child_process';
import Module from 'node:module';
import { delimiter } from 'node:path';
import type { HookSettings } from './protocol';
import { Report } from './report';
import { realPath, Selection } from './selection';

/** What every asynchronous way to start a child comes down to. */
export interface Spawn {
  file: string;
  args: string[];
  envPairs: string[];
}

interface LoadedModule {
  exports: unknown;
  load: (filename: string) => void;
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
    const prototype = ChildProcess.prototype as unknown as { spawn: (spawn: Spawn) => unknown };
    const original = prototype.spawn;
    const prepare = (spawn: Spawn): void => {
      // cross-env and package managers can replace NODE_OPTIONS on the way to the runner.
      if (!this.hidden) this.passHooksTo(spawn);
      this.spawnListeners.forEach((listener) => listener(spawn));
    };
    prototype.spawn = function spawn(this: unknown, options) {
      prepare(options);
      return original.call(this, options);
    };
  }

  isFreeFor(runner: string): boolean {
    return (this.runner ?? runner) === runner;
  }

  /** The first runner to ask gets the process. Any other is something that its tests use. */
  claim(runner: string): boolean {
    this.runner ??= runner;
    this.hide();
    return this.runner === runner;
  }

  /** From now on children start as they would without us: a runner that a test spawns is not part of the suite. */
  hide(): void {
    if (this.hidden) return;
    this.hidden = true;
    const options = (process.env.NODE_OPTIONS ?? '')
      .replaceAll(this.settings.preloadOption, '')
      .trim();
    if (options) process.env.NODE_OPTIONS = options;
    else delete process.env.NODE_OPTIONS;
    if (this.settings.shimDir)
      process.env.PATH = this.withoutShim(process.env.PATH).join(delimiter);
  }

  /** `worker`: it runs files for a runner that has begun a report of its own. */
  begin(runner: string, { worker = false, isolated = false, file = '' } = {}): Report {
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
    if (!options.includes(preloadOption))
      setVariable(spawn, 'NODE_OPTIONS', `${preloadOption} ${options}`.trim());
    const path = variableOf(spawn, 'PATH');
    if (shimDir && path && !this.hidden)
      setVariable(spawn, 'PATH', [shimDir, ...this.withoutShim(path)].join(delimiter));
  }

  private withoutShim(path = ''): string[] {
    return path.split(delimiter).filter((folder) => folder !== this.settings.shimDir);
  }
}

export function variableOf({ envPairs }: Spawn, name: string): string | undefined {
  return envPairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

function setVariable(spawn: Spawn, name: string, value: string): void {
  spawn.envPairs = [
    ...spawn.envPairs.filter((pair) => !pair.startsWith(`${name}=`)),
    `${name}=${value}`,
  ];
}

const loadListeners: { pattern: RegExp; listener: (module: { exports: unknown }) => void }[] = [];

/** Calls back when a CommonJS module whose path matches has been evaluated, before anything can use it. */
export function onModuleLoaded(
  pattern: RegExp,
  listener: (module: { exports: unknown }) => void,
): void {
  if (loadListeners.push({ pattern, listener }) > 1) return;
  const prototype = Module.prototype as unknown as LoadedModule;
  const original = prototype.load;
  prototype.load = function load(this: LoadedModule, filename) {
    original.call(this, filename);
    const path = filename.replaceAll('\\', '/');
    for (const watched of loadListeners) if (watched.pattern.test(path)) watched.listener(this);
  };
}

/** Replaces a runner's options. Ours go before a `--`, after which everything is a file. */
export function changeArguments({ remove, add }: { remove: RegExp; add: string[] }): void {
  const kept = process.argv.slice(2).filter((argument) => !remove.test(argument));
  const end = kept.includes('--') ? kept.indexOf('--') : kept.length;
  process.argv.splice(2, Infinity, ...kept.slice(0, end), ...add, ...kept.slice(end));
}

/** Removes `--bail` with its count. A runner that stops at the first failure would hide the other tests. */
export function takeBail(): void {
  const at = process.argv.findIndex((argument) => /^(-b|--bail)(=.*)?$/.test(argument));
  if (at >= 0) process.argv.splice(at, /^\d+$/.test(process.argv[at + 1] ?? '') ? 2 : 1);
}
