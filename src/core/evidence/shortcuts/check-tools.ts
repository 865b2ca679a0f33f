// The linters, formatters and type checkers that a `--check` may run, and how each can be bent.
import { posix } from 'node:path';
import { parseToml } from '../../project';
import { callOf, compactText, type SyntaxNode } from '../../syntax';
import { parseJson } from '../../util/json';
import type { Code, Sighting } from './code';

export interface CheckTool {
  /** A word of the command. */
  word: RegExp;
  /** In a comment or an attribute. */
  suppression: RegExp;
  /** The names of its own files. */
  settings: RegExp;
  /** Its keys in a manifest that it shares with others. */
  keys: string[];
  checksTypes?: boolean;
}

const PYTHON_ANY = /^(\w+\.)?Any$/;

const TOOLS: CheckTool[] = [
  {
    word: /^(vue-)?tsc$|^(tsgo|svelte-check)$/,
    suppression: /@ts-(ignore|expect-error|nocheck)/,
    settings: /^[jt]sconfig.*\.json$/,
    keys: [],
    checksTypes: true,
  },
  {
    word: /^(eslint|oxlint|xo|standard|next)$/,
    suppression: /(es|ox)lint-disable[\w-]*|^\/\*\s*eslint\s.*(off|0)/,
    settings: /^(eslint\.config\.|\.eslintrc|\.eslintignore|\.oxlintrc|\.?xo[.-]config)/,
    keys: ['eslintConfig', 'eslintIgnore', 'xo', 'standard'],
  },
  { word: /^biome$/, suppression: /biome-ignore/, settings: /^biome\.jsonc?$/, keys: [] },
  {
    word: /^prettier$/,
    suppression: /prettier-ignore/,
    settings: /^(\.prettier(rc|ignore)|prettier\.config\.|\.editorconfig$)/,
    keys: ['prettier'],
  },
  {
    word: /^(d?mypy|(based)?pyright|ty|pyrefly)$/,
    suppression: /\b(type|pyright|ty|pyrefly):\s*ignore|mypy:\s*(ignore-errors|disable)/,
    settings: /^(\.?mypy\.ini|pyrightconfig\.json|ty\.toml|setup\.cfg)$/,
    keys: ['mypy', 'pyright', 'basedpyright', 'ty', 'pyrefly'],
    checksTypes: true,
  },
  {
    word: /^(ruff|flake8|pylint|black|isort|bandit)$/,
    suppression: /\bnoqa\b|\bnosec\b|pylint:\s*(disable|skip-file)|(fmt|isort):\s*(off|skip)/i,
    settings: /^(\.?ruff\.toml|\.flake8|\.?pylintrc|\.isort\.cfg|setup\.cfg|tox\.ini)$/,
    keys: ['ruff', 'flake8', 'pylint', 'black', 'isort', 'bandit'],
  },
  {
    word: /^(golangci-lint|staticcheck|revive|gosec|vet)$/,
    suppression: /\bnolint\b|lint:(file-)?ignore|revive:disable|#nosec|go:build ignore/,
    settings: /^(\.golangci\.\w+|staticcheck\.conf|revive\.toml)$/,
    keys: [],
  },
  {
    word: /^(cargo|rustfmt)$/,
    suppression: /^#!?\[((allow|expect)\(.*\)|rustfmt::skip)\]/,
    settings: /^\.?(clippy|rustfmt)\.toml$/,
    keys: ['lints'],
  },
];

/** All of them for a command that names none, such as a script of the project's. */
export function toolsAmong(words: string[]): CheckTool[] {
  const names = words.map((word) => posix.parse(word).name);
  const named = TOOLS.filter(({ word }) => names.some((name) => word.test(name)));
  return named.length > 0 ? named : TOOLS;
}

/** Also in the tests that a file carries: a check reads those too. */
export function suppressionsIn({ root }: Code, tools: CheckTool[]): Sighting[] {
  return root.descendants().flatMap((node) => {
    if (!node.isComment && !node.type.endsWith('attribute_item')) return [];
    const text = node.isComment ? node.text : compactText(node);
    const found = tools.map(({ suppression }) => suppression.exec(text)?.[0]).find(Boolean);
    return found === undefined ? [] : [{ node, subject: found }];
  });
}

/** What a file says to these tools, for comparing two versions. Empty if nothing. */
export function settingsIn(path: string, text: string, tools: CheckTool[]): string {
  const name = posix.basename(path);
  if (tools.some(({ settings }) => settings.test(name))) return `file ${text}`;
  const keys = tools.flatMap((tool) => tool.keys);
  const values = sharedTables(name, text).flatMap((table) => keys.map((key) => entry(table, key)));
  return values.some((value) => value !== undefined) ? JSON.stringify(values) : '';
}

function sharedTables(name: string, text: string): unknown[] {
  if (name === 'package.json') return [parseJson(text)];
  if (name === 'pyproject.toml') return [entry(parseToml(text), 'tool')];
  if (name === 'Cargo.toml') return [parseToml(text), entry(parseToml(text), 'workspace')];
  return [];
}

export function entry(table: unknown, key: string): unknown {
  return typeof table === 'object' && table !== null ? Reflect.get(table, key) : undefined;
}

/** Where the code gives up its types, which quiets a type checker as a suppression does. */
export function untypingsIn({ nodes, language }: Code): Sighting[] {
  const isAny = (node: SyntaxNode): boolean => {
    if (language !== 'python') return node.type === 'predefined_type' && node.text === 'any';
    if (node.type === 'type') return PYTHON_ANY.test(node.text);
    const call = callOf(node);
    return call?.name === 'cast' && PYTHON_ANY.test(call.args[0]?.text ?? '');
  };
  const subject = language === 'python' ? 'Any' : 'any';
  return nodes.filter(isAny).map((node) => ({ node, subject }));
}
