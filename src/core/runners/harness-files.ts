import { posix } from 'node:path';
import { expandCommand, isFile, isTestPath, type Stage } from '../project';
import { isInside } from '../util/paths';
import { platformsOf, type Runner, runnersOf } from './runner';

const INTERPRETER = /^(node|tsx|ts-node|babel-node|zx|python[\d.]*|ruby|perl)$/;
const OPTION_WITH_VALUE = /^(-r|--(require|import|loader|experimental-loader|env-file))$/;
const NAMED_FOR_BUILDING = /(^|[/_.-])(build|compile|bundle|generate|gen|codegen)([/_.-]|$)/i;
const NAMED_FOR_TESTING = /test|spec|check/i;

/**
 * The files that decide how the command runs the tests. What builds the product is not among
 * them: a fix may lie there.
 */
export async function findHarnessFiles(
  root: string,
  command: string,
  runners: Runner[],
): Promise<string[]> {
  const { stages, files } = await expandCommand(root, command);
  const found = [...files].filter((file) => !NAMED_FOR_BUILDING.test(file));
  const hasRunner = stages.some((stage) => runnersOf(stage, runners).length > 0);

  for (const stage of stages) {
    const own = runnersOf(stage, runners);
    for (const runner of own) {
      const configured = await runner.harnessFiles?.(root, stage);
      found.push(...(configured ?? []));
    }
    if (own.length === 0) {
      const script = await scriptOf(root, stage);
      const isOnlyCandidate = !hasRunner && stage === stages.at(-1);
      if (script === undefined || !drivesTests(script, isOnlyCandidate)) continue;
      // A file in a test folder already has a role, which may be that of a test.
      if (!isTestPath(script)) found.push(script);
    }
    const withLaunchers = { ...stage, args: stage.words.map(({ text }) => text) };
    for (const platform of platformsOf(runners)) {
      found.push(...(await platform.preloadedFiles(root, withLaunchers)));
    }
  }
  return [...new Set(found)].sort();
}

function drivesTests(script: string, isOnlyCandidate: boolean): boolean {
  if (NAMED_FOR_TESTING.test(script)) return true;
  return isOnlyCandidate && !NAMED_FOR_BUILDING.test(script);
}

/** The project's file that this stage runs. */
async function scriptOf(root: string, stage: Stage): Promise<string | undefined> {
  const path = posix.join(stage.folder, scriptAsWritten(stage) ?? '');
  if (!isInside(path) || path.includes('node_modules/')) return undefined;
  return (await isFile(root, path)) ? path : undefined;
}

function scriptAsWritten({ program, args, words }: Stage): string | undefined {
  if (!INTERPRETER.test(program)) return words.at(-args.length - 1)?.text;
  return args.find((word, at) => {
    return !word.startsWith('-') && !OPTION_WITH_VALUE.test(args[at - 1] ?? '');
  });
}
