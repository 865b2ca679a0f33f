import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { explainFailure, isMet } from '../../core/domain/checks';
import { UsageError } from '../../core/domain/errors';
import type { RunResult } from '../../core/domain/result';
import { AgentTurn, followIntoWorktree, mendableChecks, topOfRepository } from '../../core/session';
import { printableText } from '../../core/util/wording';
import { EXIT } from '../exit-status';
import { decisionsOf, type Flags, optionsOf } from '../flags';
import { cancellation, hostFor } from '../host';
import { adviceFor, commandsFor } from '../next-steps';
import { printJson } from '../terminal';
import { AGENTS } from './agents';
import { parseHookInput } from './input';
import { filesWithOurHook, holdsOurHook } from './settings-file';

/**
 * Sends another agent back, with the reasons, while its change fails a check that it could mend.
 * The answer is the JSON, so the exit status is 0 either way.
 */
export async function answerStopHook(given: Flags): Promise<number> {
  const json = process.stdin.isTTY ? undefined : await text(process.stdin);
  const input = parseHookInput(json, given.agent);
  // The turn stays open, so that what it changed is judged at the next stop.
  if (input.wasCutOff) return EXIT.success;

  const project = await findProject(given);
  // Before any file is read: a hook in the user's own settings also runs in their home folder.
  if ((await topOfRepository(project)) === undefined) {
    if (given.turnStart || input.isPlanning) return EXIT.success;
    throw new UsageError(`Git finds no repository at ${resolve(project)}, so nothing was judged.`);
  }
  const flags = { ...given, cwd: project };
  const root = await followIntoWorktree(project, input.places);
  const turn = await AgentTurn.open(hostFor(flags), {
    project,
    root,
    conversation: input.conversation,
    wasSentBack: input.wasSentBack,
    leftOut: await filesWithOurHook(root),
  });
  if (flags.turnStart || input.isPlanning) {
    await (flags.turnStart ? turn.begin() : turn.pass());
    return EXIT.success;
  }

  const answer = await turn.end({
    base: flags.base,
    options: optionsOf(flags),
    decisions: decisionsOf(flags),
    fresh: flags.fresh,
    signal: cancellation(),
  });
  if (!answer) return EXIT.success;
  const output = answer.sendsBack
    ? input.caller.sendBack(reasonForAgent(answer.result))
    : input.caller.tellUser?.(messageToUser(answer.result));
  if (output) printJson(output);
  return EXIT.success;
}

/** An agent starts its hooks in the folder that it works in, which may be deep in the project. */
async function findProject({ agent, cwd }: Flags): Promise<string> {
  if (agent === undefined || cwd !== '.') return cwd;
  const { projectVariable, settingsFiles } = AGENTS[agent];
  const named = projectVariable && process.env[projectVariable];
  if (named) return named;
  let folder = await realpath('.');
  const top = (await topOfRepository(folder)) ?? folder;
  while (folder.length > top.length && !(await holdsOurHook(join(folder, settingsFiles[0])))) {
    folder = dirname(folder);
  }
  return folder;
}

function reasonForAgent(result: RunResult): string {
  const reasons = mendableChecks(result).map((check) => explainFailure(check, 'other-agent'));
  const paragraphs = ['proofloop judged your change, and it is not verified.', ...reasons];
  return printableText(paragraphs.join('\n\n'));
}

function messageToUser({ headline, checks, nextSteps }: RunResult): string {
  const open = checks.filter((check) => !isMet(check) && check.status !== 'pending');
  const lines = [`proofloop: ${headline}.`, ...open.map(({ id, detail }) => `${id}: ${detail}`)];
  const decisions = nextSteps.filter(({ type }) => type === 'set-kind' || type === 'waive');
  lines.push(...adviceFor(decisions), ...commandsFor(decisions));
  return printableText(lines.join('\n'));
}
