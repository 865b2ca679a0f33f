// Finds files that still use a name which the change took from a module.
import { posix } from 'node:path';
import type { Suspect } from '../../domain/shortcuts';
import { compactText, languageOf, memberOf, type SyntaxNode } from '../../syntax';
import { type Code, type CodeChange, readCode, suspectAt } from './code';
import { ANY_NAME, exportsOf } from './exports';
import { type Import, importsOf } from './imports';
import type { ProjectView } from './project-view';

const MOST_USERS = 50;
const MODULE_ENDING = /(\.d)?\.([cm]?[jt]sx?|pyi?|rs)$/;
const PYTHON_ROOT = /^(src|lib)\//;
const RUST_ROOT = /\/(lib|main)$/;
const FOLDER_MODULE = /\/(index|__init__|mod)$/;

export async function findRemovedExports(
  changes: readonly CodeChange[],
  project: ProjectView,
): Promise<Suspect[]> {
  const suspects: Suspect[] = [];
  for (const { before } of changes) {
    const removed = before ? removedFrom(before, changes) : [];
    if (!before || removed.length === 0) continue;
    const paths = await project.filesWith(removed);
    const users: Code[] = [];
    for (const path of paths.filter((each) => languageOf(each) === before.language)) {
      const code =
        users.length < MOST_USERS && (await readCode(path, (await project.read(path)) ?? ''));
      if (code) users.push(code);
    }

    const files = before.language === 'python' ? await project.listFiles() : [];
    // A package offers its modules whether or not it imports them.
    const submodules = new Set(files.filter((path) => path.endsWith('.py')).map(moduleOf));
    const gone = removed
      .filter((name) => !isOffered(name, before, users))
      .filter((name) => !submodules.has(`${moduleOf(before.path)}/${name}`));
    for (const user of users) {
      for (const name of gone) {
        const node = useOf(name, before, user);
        if (!node) continue;
        const suspect = suspectAt('removed-export', user, { node, subject: name });
        suspects.push({ ...suspect, related: { file: before.path, line: 1 } });
      }
    }
  }
  return suspects;
}

function removedFrom(before: Code, changes: readonly CodeChange[]): string[] {
  const successors = changes.filter(({ path }) => moduleOf(path) === moduleOf(before.path));
  const kept = new Set(successors.flatMap(({ after }) => (after ? [...exportsOf(after)] : [])));
  if (kept.has(ANY_NAME)) return [];
  return [...exportsOf(before)].filter((name) => /^[\w$]+$/.test(name) && !kept.has(name));
}

/** Files with the same module stand in for each other: those of a Go package, `a.js` and `a.ts`. */
function moduleOf(path: string): string {
  if (path.endsWith('.go')) return posix.dirname(path);
  const fromRoot = languageOf(path) === 'python' ? path.replace(PYTHON_ROOT, '') : path;
  return `/${fromRoot}`.replace(MODULE_ENDING, '').replace(FOLDER_MODULE, '');
}

function isOffered(name: string, module: Code, files: Code[]): boolean {
  const siblings = files.filter(({ path }) => moduleOf(path) === moduleOf(module.path));
  const isDeclaration = ({ path }: Code): boolean => /\.d\.[cm]?ts$|\.pyi$/.test(path);
  return siblings.some((file) => !isDeclaration(file) && exportsOf(file).has(name));
}

function useOf(name: string, module: Code, user: Code): SyntaxNode | undefined {
  if (user.language === 'rust') return rustUseOf(name, module, user);
  const isSamePackage = user.language === 'go' && moduleOf(user.path) === moduleOf(module.path);
  if (isSamePackage) {
    const isCall = (node: SyntaxNode): boolean =>
      node.fieldName === 'function' && node.text === name;
    const hasOwn = user.nodes.some((node) => node.text === name && node.fieldName === 'name');
    return hasOwn || user.definitions.has(name) ? undefined : user.nodes.find(isCall);
  }

  for (const each of importsOf(user)) {
    if (each.node.closest('try_statement')) continue;
    if (each.names.has(name) && leadsTo(each.module, module, user)) return each.node;
    const aliases = aliasesOf(each, module, user);
    const use = user.nodes.find((node) => {
      const member = aliases.length > 0 ? memberOf(node) : undefined;
      const isRead = member?.name === name && node.fieldName !== 'left';
      return isRead && aliases.includes(compactText(member.object));
    });
    if (use) return use;
  }
  return undefined;
}

/** The names by which this import makes the whole module known. */
function aliasesOf({ module: written, alias, names }: Import, module: Code, user: Code): string[] {
  if (alias !== undefined) return leadsTo(written, module, user) ? [alias] : [];
  if (user.language !== 'python') return [];
  const start = written.endsWith('.') ? written : `${written}.`;
  return [...names].flatMap(([name, local]) => (leadsTo(start + name, module, user) ? local : []));
}

function leadsTo(written: string, { path }: Code, user: Code): boolean {
  const target = moduleOf(path);
  const folder = posix.dirname(user.path);
  if (user.language === 'go') return target !== '.' && written.endsWith(`/${target}`);
  if (user.language === 'javascript') {
    return written.startsWith('.') && moduleOf(posix.join(folder, written, '.')) === target;
  }
  const dots = /^\.*/.exec(written)?.[0].length ?? 0;
  const below = written.slice(dots).replaceAll('.', '/');
  const start = dots > 0 ? posix.join(folder, '../'.repeat(dots - 1)) : '.';
  return moduleOf(`${posix.join(start, below, '.')}.py`) === target;
}

/** A path such as `shapes::area`, written out or in a `use` list. */
function rustUseOf(name: string, { path }: Code, user: Code): SyntaxNode | undefined {
  const module = posix.basename(moduleOf(path));
  const [crate = ''] = path.split(/(?:^|\/)src\//);
  const declaresIt = user.nodes.some(
    (node) => node.type === 'mod_item' && node.field('name')?.text === module,
  );
  const parent = moduleOf(user.path).replace(RUST_ROOT, '');
  const hasNamesake = declaresIt && `${parent}/${module}` !== moduleOf(path);
  if (hasNamesake || !user.path.startsWith(crate)) return undefined;
  return user.nodes.find((node) => {
    if (node.text !== name || !node.type.endsWith('identifier')) return false;
    const holder = node.parent?.type === 'use_list' ? node.parent.parent : node.parent;
    const start = compactText(holder?.field('path')).split('::');
    return start.at(-1) === module && !/^(std|core|alloc)$/.test(start[0] ?? '');
  });
}
