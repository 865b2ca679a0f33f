import { posix } from 'node:path';
import { isInside } from '../util/paths';
import { optionFiles } from './javascript/setup-files';
import { isFile } from '../project/project-files';
import { isTestPath } from '../project/roles';
import type { Runner } from './runner';
import { expandCommand, type Stage } from '../project/commands/stages';

const INTERPRETER = /^(node|tsx|ts-node|babel-node|zx|python[\d.]*|ruby|perl)$/;
const PRELOAD_OPTION = /^(-r|--(require|import|loader|experimental-loader|env-file))$/;
const BUILDS = /(^|[/_.-])(build|compile|bundle|generate|gen|codegen)([/_.-]|$)/i;

/** The files that decide how the command runs the tests. What builds the product is not among them: a fix may lie there. */
export async function findHarnessFiles(
  root: string,
  command: string,
  runners: Runner[],
): Promise<string[]> {
  const { stages, files } = await expandCommand(root, command);
  const found = [...files].filter((file) => !BUILDS.test(file));
  const hasRunner = stages.some((stage) => runners.some((runner) => runner.recognises(stage)));
  for (const stage of stages) {
    const own = runners.filter((runner) => runner.recognises(stage));
    for (const runner of own) found.push(...((await runner.harnessFiles?.(root, stage)) ?? []));
    const script = own.length === 0 ? await scriptOf(root, stage) : undefined;
    const drivesTests =
      script !== undefined &&
      (/test|spec|check/i.test(script) ||
        (!hasRunner && stage === stages.at(-1) && !BUILDS.test(script)));
    // A file in a test folder already has a role, which may be that of a test.
    if (drivesTests && !isTestPath(script)) found.push(script);
    if (own.length > 0 || drivesTests)
      found.push(
        ...(await optionFiles(
          root,
          { ...stage, args: stage.words.map(({ text }) => text) },
          PRELOAD_OPTION,
        )),
      );
  }
  return [...new Set(found)].sort();
}

async function scriptOf(
  root: string,
  { program, args, words, folder }: Stage,
): Promise<string | undefined> {
  const isScript = (word: string, at: number): boolean =>
    !word.startsWith('-') && !PRELOAD_OPTION.test(args[at - 1] ?? '');
  const written = INTERPRETER.test(program)
    ? args.find(isScript)
    : words[words.length - args.length - 1]?.text;
  const path = posix.join(folder, written ?? '');
  return isInside(path) && !path.includes('node_modules/') && (await isFile(root, path))
    ? path
    : undefined;
}
