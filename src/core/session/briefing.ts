import { isDeepStrictEqual } from 'node:util';
import {
  describeProject,
  describeTerms,
  instructionsFor,
  instructionsForPlanning,
  instructionsForQuestion,
  questionMessage,
  type Surroundings,
  taskMessage,
} from '../context';
import type { ToolSpec } from '../domain/model';
import type { RunOptions } from '../domain/options';
import type { RunState } from '../domain/state';
import { partsOfServerTool } from '../domain/tool-servers';
import type { RunContext } from '../evidence';
import { kindNamed, kindOf } from '../kinds';
import { workspaceRules } from '../loop';
import { shellName } from '../process';
import { readOutline } from '../project';
import { approvedCommandsIn, isPlanning, leftTurns, presentTurns } from '../state';
import { toolboxFor } from '../tools';
import { listed, listedNames } from '../util/wording';

const PLATFORMS: Partial<Record<NodeJS.Platform, string>> = {
  win32: 'Windows',
  darwin: 'macOS',
  linux: 'Linux',
};

/** Gives a new run its instructions, and tells a resumed one what changed while it stood. */
export async function brief(run: RunContext, earlierOptions: RunOptions): Promise<void> {
  const { mode, main, goal, optionsAsTold } = run.log.state;
  if (mode !== 'ask') {
    stateTerms(run, optionsAsTold ?? earlierOptions);
  } else if (main.task === '') {
    run.log.record({ type: 'message', from: 'task', text: questionMessage(goal) });
  }

  if (run.log.state.options.secondOpinion && !earlierOptions.secondOpinion) {
    tell(run, 'The user has asked for a second opinion. It is judged when you next finish.');
  }

  const wasBriefed = main.tools.length > 0;
  if (optionsAsTold) tellOfLeftCommands(run);
  if (wasBriefed) await tellWhatChanged(run);
  if (!wasBriefed || hasOtherKind(run.log.state)) await giveInstructions(run);
  else renewServerTools(run);
}

/** MCP servers come and go between one attempt and the next. */
function renewServerTools(run: RunContext): void {
  const { instructions, tools: known } = run.log.state.main;
  const tools = toolboxFor(run).specs();
  const ofServers = (specs: ToolSpec[]): ToolSpec[] =>
    specs.filter(({ name }) => partsOfServerTool(name));
  if (isDeepStrictEqual(ofServers(tools), ofServers(known))) return;
  run.log.record({ type: 'briefed', instructions, tools });
}

/** The user has set a kind in which the model was not instructed, as by accepting a plan. */
function hasOtherKind(state: RunState): boolean {
  const { mode, options, main } = state;
  if (mode !== 'fix' || options.kind === undefined || isPlanning(state)) return false;
  return !main.instructions.startsWith(kindNamed(options.kind).instructions);
}

function stateTerms(run: RunContext, earlierOptions: RunOptions): void {
  const { main, goal, options } = run.log.state;
  const kind = kindOf(run.log.state);
  const terms = describeTerms(options, kind);
  if (main.task === '') {
    run.log.record({
      type: 'message',
      from: 'task',
      text: taskMessage(goal, undefined, options, kind),
    });
  } else if (terms !== describeTerms(earlierOptions, kindNamed(earlierOptions.kind))) {
    tell(run, `The terms have changed.\n${terms}`);
  }
}

async function giveInstructions(run: RunContext): Promise<void> {
  const facts = {
    platform: PLATFORMS[process.platform] ?? process.platform,
    shell: shellName(),
    orientation: await orientation(run),
    projectRules: await workspaceRules(run),
  };
  const instructions = instructionsOf(run.log.state, facts);
  run.log.record({ type: 'briefed', instructions, tools: toolboxFor(run).specs() });
}

function instructionsOf(state: RunState, facts: Surroundings): string {
  if (state.mode === 'ask') return instructionsForQuestion(facts);
  if (isPlanning(state)) return instructionsForPlanning(facts);
  return instructionsFor(facts, kindOf(state));
}

async function tellWhatChanged(run: RunContext): Promise<void> {
  const { log, workspace } = run;
  const lastAction = presentTurns(log.state)
    .flatMap(({ actions }) => actions)
    .at(-1);
  const lastKnown = lastAction?.snapshotAfter ?? log.state.base;
  const snapshot = await workspace.snapshot();
  log.record({ type: 'observed', snapshot, unsaved: await run.unsavedFiles() });

  const changes = await workspace.diff(lastKnown, snapshot);
  const paths = changes.map(({ path }) => path);
  if (paths.length > 0) {
    const news = 'Meanwhile, these files changed, so read them again before you edit them';
    tell(run, `The run goes on. ${news}: ${listed(paths, 20)}`);
  } else if (log.state.main.items.at(-1)?.role === 'assistant') {
    // Some services refuse an input that ends with the model's own words.
    tell(run, 'The run goes on.');
  }
}

/** The model no longer sees them, and must not send a mail twice. */
function tellOfLeftCommands(run: RunContext): void {
  const commands = approvedCommandsIn(leftTurns(run.log.state));
  if (commands.length === 0) return;
  const news =
    'The user took back later turns, but what these commands did beyond the files stands';
  tell(run, `${news}: ${listedNames(commands, 20)}`);
}

function tell({ log }: RunContext, text: string): void {
  log.record({ type: 'message', from: 'harness', text });
}

async function orientation({ log, workspace }: RunContext): Promise<string> {
  const testCommand = log.state.options.testCommand ?? '';
  const [git, outline] = await Promise.all([
    workspace.gitState(),
    workspace.listFiles().then((files) => readOutline(workspace.root, files, testCommand)),
  ]);
  return describeProject(outline, git);
}
