import { posix } from 'node:path';
import { findAsync } from '../folders';
import { isFile, readText } from '../project-files';
import type { Invocation } from './invocation';
import { folderBelow, type Script } from './package-scripts';

interface Makefile {
  path: string;
  variables: Map<string, string>;
  rules: Map<string, { prerequisites: string[]; recipe: { line: string; conditional: boolean }[] }>;
}

const LONGEST_LINE = 10_000;

export async function readMakefile(
  root: string,
  folder: string,
  name?: string,
): Promise<Makefile | undefined> {
  const names = name ? [name] : ['GNUmakefile', 'Makefile', 'makefile'];
  const path = await findAsync(
    names.map((each) => posix.join(folder, each)),
    (file) => isFile(root, file),
  );
  const text = path && (await readText(root, path));
  return path && text !== undefined ? { path, ...parse(text) } : undefined;
}

/** The recipes that `make` is going to run, as far as they can be told without running it. */
export async function makeScripts(
  root: string,
  { args, folder: start }: Invocation,
): Promise<{ file: string; scripts: Script[] } | undefined> {
  const valueOf = (option: string): string | undefined =>
    args.includes(option) ? args[args.indexOf(option) + 1] : undefined;
  const folder = folderBelow(start, valueOf('-C') ?? '');
  const makefile = await readMakefile(root, folder, valueOf('-f'));
  if (!makefile) return undefined;
  for (const [, name, value] of args.map((word) => /^(\w+)=(.*)/.exec(word) ?? []))
    if (name) makefile.variables.set(name, value ?? '');
  const named = args.filter(
    (word, at) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(args[at - 1] ?? ''),
  );
  const targets =
    named.length > 0
      ? named
      : [...makefile.rules.keys()].filter((target) => !target.startsWith('.')).slice(0, 1);

  const seen = new Set<string>();
  const scriptsOf = (target: string, depth: number): Script[] => {
    const rule = makefile.rules.get(target);
    if (!rule || seen.has(target) || depth > 20) return [];
    seen.add(target);
    const before = rule.prerequisites
      .flatMap((list) => substitute(list, makefile.variables).split(/\s+/))
      .flatMap((other) => scriptsOf(other, depth + 1));
    // A target that is named like a file may be up to date.
    const own = rule.recipe.map(({ line, conditional }) => {
      return {
        name: target,
        command: commandOf(line, makefile.variables),
        folder,
        optional: conditional || /[./]/.test(target),
      };
    });
    return [...before, ...own];
  };
  return { file: makefile.path, scripts: targets.flatMap((target) => scriptsOf(target, 0)) };
}

function parse(text: string): Omit<Makefile, 'path'> {
  const variables = new Map([
    ['MAKE', 'make'],
    ['CURDIR', '.'],
  ]);
  const rules: Makefile['rules'] = new Map();
  let current: string[] = [];
  let conditions = 0;
  for (const line of text
    .replaceAll('\\\n', ' ')
    .split('\n')
    .filter((each) => each.length < LONGEST_LINE)) {
    const addRecipe = (recipe: string): void =>
      current.forEach((target) =>
        rules.get(target)?.recipe.push({ line: recipe, conditional: conditions > 0 }),
      );
    const assignment = /^(?:export |override )?([\w.-]+)[ \t]*([:?+]{0,2})=(.*)/.exec(line);
    const rule = /^([^#:=\t][^#:=]*)::?([^=;#]*)(?:;(.*)|#.*)?$/.exec(line);
    if (line.startsWith('\t')) addRecipe(line);
    else if (/^ *(ifn?(eq|def)|endif)\b/.test(line)) conditions += line.includes('endif') ? -1 : 1;
    else if (assignment) {
      const [, name = '', operator, value = ''] = assignment;
      if (operator !== '?' || !variables.has(name))
        variables.set(
          name,
          `${operator === '+' ? (variables.get(name) ?? '') : ''} ${value.replace(/#.*/, '')}`.trim(),
        );
    } else if (rule) {
      current = (rule[1] ?? '').trim().split(/\s+/);
      for (const target of current)
        rules.set(target, {
          recipe: [],
          ...rules.get(target),
          prerequisites: [...(rules.get(target)?.prerequisites ?? []), rule[2] ?? ''],
        });
      if (rule[3]) addRecipe(rule[3]);
    }
  }
  return { variables, rules };
}

function commandOf(line: string, variables: Map<string, string>): string {
  return substitute(line, variables)
    .replace(/^[\s@+-]+/, '')
    .replaceAll('$$', '$');
}

function substitute(text: string, variables: Map<string, string>): string {
  let result = text;
  for (let round = 0; round < 5 && result.length < LONGEST_LINE; round++) {
    result = result.replace(
      /(?<!\$)\$[({]([\w.-]+)[)}]/g,
      (_all, name: string) => variables.get(name)?.slice(0, 1000) ?? '',
    );
  }
  return result.slice(0, LONGEST_LINE);
}
