import { mkdir } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { folderNameOf } from '../../hooks/protocol';
import { childEnvironment } from '../process';
import type { Expansion, Stage } from '../project';
import { mayRunTests } from './chores';
import {
  type Environment,
  type EnvironmentAdditions,
  platformsOf,
  type Runner,
  runnersOf,
  type RunnerSetup,
  type TestRequest,
} from './runner';

export interface LaunchedRunner {
  runner: Runner;
  /** Those that it recognised. */
  stages: Stage[];
  setup: RunnerSetup;
}

export interface Launch {
  launched: LaunchedRunner[];
  /** The variables to set or remove for the command. */
  env: Environment;
}

/** Left alone, npx would download a runner that the project has not installed. */
const NO_DOWNLOADS: EnvironmentAdditions = { env: { npm_config_yes: 'false' } };

/** Has every runner that may be behind the command get ready to report. */
export async function launchRunners(
  runners: Runner[],
  request: TestRequest,
  expansion: Expansion,
  reportsDir: string,
): Promise<Launch> {
  const env = childEnvironment();
  const candidates = request.junit ? runners : runnersBehind(expansion.stages, runners);
  const launched: LaunchedRunner[] = [];
  for (const runner of candidates) {
    const stages = expansion.stages.filter((stage) => runner.recognises(stage));
    const reportDir = join(reportsDir, reportFolderOf(runner));
    await mkdir(reportDir);
    const setup = await runner.launch({ ...request, reportDir, invocations: stages, env });
    if (setup) launched.push({ runner, stages, setup });
  }

  const additions: EnvironmentAdditions[] = [];
  for (const platform of platformsOf(launched.map(({ runner }) => runner))) {
    additions.push(await platform.setUp(request, reportsDir, env));
  }
  if (expansion.programs.has('npx')) additions.push(NO_DOWNLOADS);
  additions.push(...launched.map(({ setup }) => setup));
  return { launched, env: mergeAdditions(additions, env) };
}

function runnersBehind(stages: Stage[], runners: Runner[]): Runner[] {
  const recognised = stages.flatMap((stage) => runnersOf(stage, runners));
  const mayHideRunner = (stage: Stage): boolean =>
    mayRunTests(stage) && runnersOf(stage, runners).length === 0;
  if (recognised.length === 0 || stages.some(mayHideRunner)) return runners;

  const platforms = platformsOf(recognised);
  return runners.filter((runner) => {
    return runner.platform ? platforms.includes(runner.platform) : recognised.includes(runner);
  });
}

/** A last resort may be named after another runner's format, and file systems can ignore case. */
function reportFolderOf({ name, lastResort }: Runner): string {
  return folderNameOf(lastResort ? `${name} output` : name);
}

function mergeAdditions(additions: EnvironmentAdditions[], base: Environment): Environment {
  const env: Environment = {};
  for (const addition of additions) Object.assign(env, addition.env);
  // Windows spells it `Path`.
  const pathName = Object.keys(base).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH';
  const folders = new Set(additions.flatMap(({ path }) => path ?? []));
  const inherited = env[pathName] ?? base[pathName] ?? '';
  env[pathName] = [...folders, inherited].join(delimiter);
  return env;
}
