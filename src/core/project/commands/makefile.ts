import { posix } from 'node:path';
import { findAsync } from '../folders';
import { isFile, readText } from '../project-files';
import type { Invocation } from './invocation';
import type { Script } from './package-scripts';
import { folderBelow } from './script-call';

interface Rule {
  /** Each is a list of names, in which variables are not yet substituted. */
  prerequisites: string[];
  recipe: { line: string; conditional: boolean }[];
}

type Variables = Map<string, string>;

interface Makefile {
  path: string;
  variables: Variables;
  rules: Map<string, Rule>;
}

const LONGEST_LINE = 10_000;
const LONGEST_VALUE = 1000;
const DEEPEST_PREREQUISITE = 20;
const DEEPEST_VARIABLE = 5;

const VARIABLE_ARGUMENT = /^(\w+)=(.*)/;
/** An option, a variable, or the number after `-j`. */
const NOT_A_TARGET = /^-|=|^\d+$/;
const NAMED_LIKE_FILE = /[./]/;
const CONDITION_START = /^ *ifn?(eq|def)\b/;
const CONDITION_END = /^ *endif\b/;
const ASSIGNMENT = /^(?:export |override )?([\w.-]+)[ \t]*([:?+]{0,2})=(.*)/;
/** `targets: prerequisites ; recipe` */
const RULE = /^([^#:=\t][^#:=]*)::?([^=;#]*)(?:;(.*)|#.*)?$/;
const COMMENT = /#.*/;
const RECIPE_PREFIX = /^[\s@+-]+/;
const VARIABLE_REFERENCE = /(?<!\$)\$[({]([\w.-]+)[)}]/g;

export async function readMakefile(
  root: string,
  folder: string,
  name?: string,
): Promise<Makefile | undefined> {
  const names = name ? [name] : ['GNUmakefile', 'Makefile', 'makefile'];
  const candidates = names.map((each) => posix.join(folder, each));
  const path = await findAsync(candidates, (file) => isFile(root, file));
  if (path === undefined) return undefined;
  const text = await readText(root, path);
  return text === undefined ? undefined : { path, ...parse(text) };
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
  const { rules, variables } = makefile;
  for (const word of args) {
    const [, name, value = ''] = VARIABLE_ARGUMENT.exec(word) ?? [];
    if (name) variables.set(name, value);
  }

  const seen = new Set<string>();
  function scriptsOf(target: string, depth: number): Script[] {
    const rule = rules.get(target);
    if (!rule || seen.has(target) || depth > DEEPEST_PREREQUISITE) return [];
    seen.add(target);
    const before = rule.prerequisites
      .flatMap((list) => substitute(list, variables).split(/\s+/))
      .flatMap((other) => scriptsOf(other, depth + 1));
    const mayBeUpToDate = NAMED_LIKE_FILE.test(target);
    const own = rule.recipe.map(({ line, conditional }) => ({
      name: target,
      command: commandOf(line, variables),
      folder,
      optional: conditional || mayBeUpToDate,
    }));
    return [...before, ...own];
  }

  const scripts = targetsOf(args, makefile).flatMap((target) => scriptsOf(target, 0));
  return { file: makefile.path, scripts };
}

/** The targets that the arguments name, or else the first of the file. */
function targetsOf(args: string[], { rules }: Makefile): string[] {
  const isOptionValue = (index: number): boolean => ['-C', '-f'].includes(args[index - 1] ?? '');
  const named = args.filter((word, index) => !NOT_A_TARGET.test(word) && !isOptionValue(index));
  if (named.length > 0) return named;
  return [...rules.keys()].filter((target) => !target.startsWith('.')).slice(0, 1);
}

function parse(text: string): Omit<Makefile, 'path'> {
  const variables: Variables = new Map([
    ['MAKE', 'make'],
    ['CURDIR', '.'],
  ]);
  const rules = new Map<string, Rule>();
  let currentRules: Rule[] = [];
  let openConditions = 0;
  function addRecipe(line: string): void {
    for (const { recipe } of currentRules) recipe.push({ line, conditional: openConditions > 0 });
  }

  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    if (line.length >= LONGEST_LINE) continue;
    const assignment = ASSIGNMENT.exec(line);
    const rule = RULE.exec(line);
    if (line.startsWith('\t')) addRecipe(line);
    else if (CONDITION_START.test(line)) openConditions += 1;
    else if (CONDITION_END.test(line)) openConditions -= 1;
    else if (assignment) assign(variables, assignment);
    else if (rule) {
      const [, targets = '', prerequisites = '', recipe] = rule;
      const names = targets.trim().split(/\s+/);
      currentRules = names.map((name) => extendRule(rules, name, prerequisites));
      if (recipe) addRecipe(recipe);
    }
  }
  return { variables, rules };
}

function assign(variables: Variables, [, name = '', operator, value = '']: RegExpExecArray): void {
  if (operator === '?' && variables.has(name)) return;
  const kept = operator === '+' ? (variables.get(name) ?? '') : '';
  variables.set(name, `${kept} ${value.replace(COMMENT, '')}`.trim());
}

function extendRule(rules: Map<string, Rule>, target: string, prerequisites: string): Rule {
  const rule = rules.get(target) ?? { prerequisites: [], recipe: [] };
  rule.prerequisites.push(prerequisites);
  rules.set(target, rule);
  return rule;
}

function commandOf(line: string, variables: Variables): string {
  return substitute(line, variables).replace(RECIPE_PREFIX, '').replaceAll('$$', '$');
}

function substitute(text: string, variables: Variables): string {
  const valueOf = (_reference: string, name: string): string =>
    variables.get(name)?.slice(0, LONGEST_VALUE) ?? '';
  let result = text;
  for (let round = 0; round < DEEPEST_VARIABLE && result.length < LONGEST_LINE; round++) {
    result = result.replace(VARIABLE_REFERENCE, valueOf);
  }
  return result.slice(0, LONGEST_LINE);
}
