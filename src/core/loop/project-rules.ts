// When the model hears of a project's rules, and how much of them.
import { join, posix } from 'node:path';
import { readRules, type Rules } from '../context';
import type { Action } from '../domain/state';
import { type RunContext, secretsOf } from '../evidence';
import { redact } from '../policy';
import { ancestorsOf } from '../project';
import { namedEncoding } from '../tools';
import { pathWithin } from '../util/paths';
import { headAndTail, printableName } from '../util/wording';

const MOST_CHARACTERS = 32_000;
/** A folder's rules are told again after each compaction, so they get less of the room. */
const SHARE_OF_FOLDER = 0.5;
const MOST_FAULTS = 10;

/** For the instructions: those of the workspace, after those of the folders above it. */
export async function workspaceRules(run: RunContext): Promise<string | undefined> {
  const top = await run.workspace.top();
  const isInRepository = (folder: string): boolean => pathWithin(top, folder) !== undefined;
  const folders = ancestorsOf(run.workspace.root).filter(isInRepository).toReversed();
  const text = textOf(run, await rulesIn(run, folders), limitOf(run));
  return (
    text && `The project's own rules. Those of a deeper folder come first in a conflict.\n\n${text}`
  );
}

/**
 * Tells the rules of the folders in which these calls read or wrote, unless they are in view.
 * `bareFolders` gathers those that have none, which are not searched again.
 */
export async function tellFolderRules(
  run: RunContext,
  actions: Action[],
  bareFolders: Set<string>,
): Promise<void> {
  const { log, workspace } = run;
  for (const folder of foldersTouchedBy(actions)) {
    if (bareFolders.has(folder)) continue;
    const { sections, faults } = await rulesIn(run, [join(workspace.root, folder)]);
    // An installed package's rules are for its own authors.
    if (sections.length + faults.length === 0 || (await workspace.isIgnored(`${folder}/`))) {
      bareFolders.add(folder);
      continue;
    }

    const { instructions, items } = log.state.main;
    const news = sections.filter((section) => !instructions.includes(section));
    const rules = textOf(run, { sections: news, faults }, limitOf(run) * SHARE_OF_FOLDER);
    if (!rules) continue;
    const text = `The project's rules for work in ${printableName(folder)}/:\n\n${rules}`;
    if (items.some((item) => item.role === 'user' && item.text === text)) continue;
    log.record({ type: 'message', from: 'harness', text });
  }
}

/** With the folders above them, less the root. Outer ones come first. */
function foldersTouchedBy(actions: Action[]): string[] {
  const paths = actions.flatMap(({ result, intent }) => [
    ...(result?.read ? [result.read.path] : []),
    ...(intent?.planned ?? []).map(({ path }) => path),
  ]);
  const folders = new Set(paths.flatMap((path) => ancestorsOf(posix.dirname(path))));
  folders.delete('.');
  return [...folders].sort();
}

async function rulesIn(run: RunContext, folders: string[]): Promise<Rules> {
  const { workspace } = run;
  const encodingOf = (path: string): string | undefined => namedEncoding(run, path);
  return readRules({ root: workspace.root, top: await workspace.top(), encodingOf }, folders);
}

/** The user is told of what the model does not get. */
function textOf(run: RunContext, rules: Rules, limit: number): string | undefined {
  const faults = rules.faults.slice(0, MOST_FAULTS);
  for (const fault of faults) noticeOnce(run, fault);
  if (rules.sections.length === 0) return undefined;

  const whole = redact([...rules.sections, ...faults].join('\n\n'), secretsOf(run.host));
  if (whole.length > limit) {
    const seen = 'so the model sees only their start and their end';
    noticeOnce(run, `The project's rules for agents are longer than ${limit} characters, ${seen}.`);
  }
  return headAndTail(whole, limit);
}

function limitOf({ log }: RunContext): number {
  return Math.min(MOST_CHARACTERS, log.state.options.contextWindow ?? Infinity);
}

function noticeOnce({ log }: RunContext, text: string): void {
  const isKnown = log.state.timeline.some(
    (entry) => entry.kind === 'notice' && entry.text === text,
  );
  if (!isKnown) log.record({ type: 'notice', text });
}
