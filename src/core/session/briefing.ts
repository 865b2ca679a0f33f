import { describeTerms, instructionsFor, taskMessage } from '../context';
import type { RunOptions } from '../domain/options';
import { headAndTail, listed } from '../util/wording';
import { decodeText } from '../edits';
import type { RunContext } from '../evidence';
import { isSecret } from '../policy';
import { shellName } from '../process';
import { specsOf, TOOLS } from '../tools';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const RULES_CHARACTERS = 32_000;
const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'Windows',
  darwin: 'macOS',
  linux: 'Linux',
};

/** Gives a new run its instructions, and tells a resumed one what changed while it stood. */
export async function brief(run: RunContext, earlier: RunOptions): Promise<void> {
  const { log } = run;
  const { main, goal, options } = log.state;
  const tell = (text: string): void => log.record({ type: 'message', from: 'harness', text });
  if (main.task === '')
    log.record({ type: 'message', from: 'task', text: taskMessage(goal, undefined, options) });
  else if (describeTerms(earlier) !== describeTerms(options))
    tell(`The terms have changed.\n${describeTerms(options)}`);

  if (main.tools.length === 0) {
    const facts = {
      platform: PLATFORMS[process.platform] ?? process.platform,
      shell: shellName(),
      projectRules: await projectRules(run),
    };
    log.record({ type: 'briefed', instructions: instructionsFor(facts), tools: specsOf(TOOLS) });
    return;
  }
  const lastKnown = [...log.state.actions.values()].at(-1)?.snapshotAfter ?? log.state.base;
  const snapshot = await run.workspace.snapshot();
  log.record({ type: 'observed', snapshot, unsaved: await run.unsavedFiles() });
  const changed = (await run.workspace.diff(lastKnown, snapshot)).map(({ path }) => path);
  if (changed.length > 0)
    tell(
      `The run goes on. Meanwhile, these files changed, so read them again before you edit them: ${listed(changed, 20)}`,
    );
  // Some services refuse an input that ends with the model's own words.
  else if (main.items.at(-1)?.role === 'assistant') tell('The run goes on.');
}

async function projectRules({
  workspace,
  log,
}: RunContext): Promise<{ file: string; text: string } | undefined> {
  for (const file of RULE_FILES) {
    // A link could lead to a secret, or out of the workspace.
    const found = await workspace
      .resolve(file)
      .then((path) => (isSecret(path) ? null : workspace.read(path)))
      .catch(() => null);
    const text = found && decodeText(found.bytes)?.replaceAll('\r\n', '\n').trim();
    if (!text) continue;
    const limit = Math.min(RULES_CHARACTERS, log.state.options.contextWindow ?? Infinity);
    if (text.length > limit)
      log.record({
        type: 'notice',
        text: `${file} is longer than ${limit} characters, so the model sees only its start and its end.`,
      });
    return { file, text: headAndTail(text, limit) };
  }
  return undefined;
}
