// `proofloop hook install AGENT` and `proofloop hook uninstall AGENT`.
import { lstat, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../core/domain/errors';
import { topOfRepository } from '../../core/session';
import { quoted } from '../../core/util/wording';
import { EXIT } from '../exit-status';
import type { Flags } from '../flags';
import { printJson, printLines } from '../terminal';
import { AGENT_NAMES, type AgentName, AGENTS, type Moment } from './agents';
import { BY_NAME, chooseLauncher } from './launcher';
import { readSettings, removeSettings, writeSettings } from './settings-file';
import {
  findOurHooks,
  isLeftEmpty,
  type OurHook,
  withOurHooks,
  withoutOurHooks,
} from './settings-text';

const MOMENTS: Moment[] = ['stop', 'start'];

interface Settings {
  file: string;
  path: string;
  text: string;
  hooks: OurHook[];
}

interface Outcome {
  changedFiles: string[];
  lines: string[];
  isDone: boolean;
}

const VERBS = new Map([
  ['install', install],
  ['uninstall', uninstall],
  ['remove', uninstall],
]);

export async function hook(flags: Flags, verb = '', agent = ''): Promise<number> {
  const perform = VERBS.get(verb);
  if (!perform) throw new UsageError(`Say install or uninstall, not ${quoted(verb)}.`);
  const name = agentNamed(agent);
  const project = await projectFor(name, resolve(flags.cwd));
  const found = await Promise.all(AGENTS[name].settingsFiles.map((file) => load(project, file)));
  const { changedFiles, lines, isDone } = await perform(name, project, found);
  if (flags.json) printJson({ type: 'hook', agent: name, changedFiles, message: lines.join(' ') });
  else printLines(lines);
  return isDone ? EXIT.success : EXIT.failure;
}

function agentNamed(given: string): AgentName {
  const plain = given.toLowerCase().replace(/^github[- ]|[- ](code|cli)$/g, '');
  const name = AGENT_NAMES.find((known) => known === plain);
  if (name) return name;
  throw new UsageError(
    `There is no hook for ${quoted(given)}. Name one of ${AGENT_NAMES.join(', ')}.`,
  );
}

async function projectFor(name: AgentName, folder: string): Promise<string> {
  const stats = await stat(folder).catch(() => undefined);
  if (!stats?.isDirectory()) {
    throw new UsageError(`${folder} is not a folder. Name the project's folder.`);
  }
  return AGENTS[name].readsOnlyTop ? ((await topOfRepository(folder)) ?? folder) : folder;
}

function load(project: string, file: string): Promise<Settings> {
  const path = join(project, file);
  return leavingAlone(path, async () => {
    const text = (await readSettings(path)) ?? '';
    return { file, path, text, hooks: findOurHooks(text) };
  });
}

async function install(name: AgentName, project: string, found: Settings[]): Promise<Outcome> {
  const { title, activation } = AGENTS[name];
  const launcher = await chooseLauncher();
  const present = found.flatMap(({ hooks }) => hooks.map(({ moment }) => moment));
  const missing = MOMENTS.filter((moment) => !present.includes(moment));
  const holders = found.filter(({ hooks }) => hooks.length > 0);
  const targets = holders.length > 0 ? holders : found.slice(0, 1);
  const changedFiles: string[] = [];
  for (const [index, { path, text: original }] of targets.entries()) {
    await leavingAlone(path, async () => {
      const text = withOurHooks(original, name, launcher, index === 0 ? missing : []);
      if (text === original) return;
      await writeSettings(path, text);
      changedFiles.push(path);
    });
  }
  if (changedFiles.length === 0) {
    const lines = [`The hook for ${title} is already in ${targets[0]?.path}.`];
    return { changedFiles, lines, isDone: true };
  }

  const lines = [`Installed the hook for ${title} in ${changedFiles.join(' and ')}.`, activation];
  if (launcher !== BY_NAME) {
    lines.push(
      'The hook starts proofloop by its path on this machine, so do not commit it as it is.',
      'If proofloop or Node moves, install the hook again.',
    );
  }
  if ((await topOfRepository(project)) === undefined) {
    lines.push(`${project} is in no git repository, and the hook needs one.`);
  }
  return { changedFiles, lines, isDone: true };
}

async function uninstall(name: AgentName, project: string, found: Settings[]): Promise<Outcome> {
  const { title } = AGENTS[name];
  const changedFiles: string[] = [];
  const shared: string[] = [];
  for (const { file, path, text: original } of found) {
    const text = withoutOurHooks(original);
    if (findOurHooks(text).length > 0) shared.push(path);
    if (text === original) continue;
    await leavingAlone(path, async () => {
      const isLink = (await lstat(path)).isSymbolicLink();
      if (isLeftEmpty(text, name) && !isLink) await removeSettings(project, file);
      else await writeSettings(path, text);
    });
    changedFiles.push(path);
  }
  const lines = [
    ...changedFiles.map((path) => `Removed the hook for ${title} from ${path}.`),
    ...shared.map(
      (path) => `A hook in ${path} runs proofloop among other commands. Edit that one yourself.`,
    ),
  ];
  if (lines.length === 0) lines.push(`${project} has no hook of proofloop for ${title}.`);
  return { changedFiles, lines, isDone: shared.length === 0 };
}

async function leavingAlone<Value>(path: string, work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw new UsageError(`${path} was left as it is. ${messageOf(error)}`, { cause: error });
  }
}
