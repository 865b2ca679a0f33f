// Text that names a module or a function: a path to import, or the target of a mock.
import { posix } from 'node:path';
import { callOf } from '../calls';
import type { SyntaxNode } from '../node';
import { languageOf } from '../parse';
import { stringValue } from '../tokens';
import { moduleNameOf } from './declarations';
import type { NewNames } from './names';
import type { SourceChange } from './source-change';
import type { TestEdit } from './test-edit';

export interface Renaming {
  source: SourceChange;
  names: NewNames;
  /** Files of the test side, from the old path to the new. */
  moves: ReadonlyMap<string, string>;
}

interface Reference {
  /** The file that holds it. */
  path: string;
  target: string;
}

const IMPORT_TYPES = new Set(['import_statement', 'export_statement', 'import_spec']);
const STUBBING_LOADERS = new Set(['proxyquire', 'esmock']);
const REFERRING_CALLS = new Set([
  ...STUBBING_LOADERS,
  ...['require', 'import', 'requireActual', 'importActual', 'import_module'],
  ...['mock', 'doMock', 'unmock', 'doUnmock', 'module', 'unstable_mockModule'],
  ...['spyOn', 'spy', 'stub', 'method', 'patch', 'object', 'setattr', 'delattr'],
]);
/** Later arguments are values, such as what a mock returns. */
const REFERRING_ARGUMENTS = 2;
const SEPARATORS = /[/.:]+/;

/** Any other string may be an input or an expectation, and is never touched. */
export function isReference(node: SyntaxNode): boolean {
  const { parent } = node;
  if (!parent || stringValue(node) === undefined) return false;
  if (IMPORT_TYPES.has(parent.type) || isKeyOfStubs(node)) return true;
  const call = parent.parent && callOf(parent.parent);
  if (!call || !REFERRING_CALLS.has(call.name)) return false;
  const index = call.args.indexOf(node);
  const followsTarget = index > 0 && stringValue(call.args[0]) !== undefined;
  return index >= 0 && index < REFERRING_ARGUMENTS && !followsTarget;
}

/** `proxyquire(module, { './path': stub })` */
function isKeyOfStubs({ parent: pair, fieldName }: SyntaxNode): boolean {
  const call = pair?.type === 'pair' && fieldName === 'key' && pair.parent?.parent?.parent;
  return call ? STUBBING_LOADERS.has(callOf(call)?.name ?? '') : false;
}

/** Whether both mean the same thing, once names are renamed and files have moved. */
export function refersAlike(
  { before, after }: TestEdit,
  old: SyntaxNode,
  present: SyntaxNode,
  renaming: Renaming,
): boolean {
  return isSameTarget(
    { path: before.path, target: targetOf(old) },
    { path: after.path, target: targetOf(present) },
    renaming,
  );
}

export function targetOf(module: SyntaxNode): string {
  return stringValue(module) ?? module.text;
}

function isSameTarget(old: Reference, present: Reference, renaming: Renaming): boolean {
  const { source, names, moves } = renaming;
  const [before, after] = [segmentsOf(old), segmentsOf(present)];
  const renamed = before.map((segment) => names.get(segment)?.text ?? segment);
  if (renamed.join('/') === after.join('/')) return true;

  const [oldName = '', newName = ''] = [before.at(-1), after.at(-1)];
  // A bare name is a package, which no change of the source can move.
  if (before.length < 2 && !isRelative(old)) return false;
  if (renamed.at(-1) === newName && source.hasMoved(oldName, newName)) return true;
  for (const [from, to] of moves) {
    if (moduleNameOf(from) === oldName && moduleNameOf(to) === newName) return true;
  }
  return source.hasLostModule(oldName) && source.hasChangedModule(newName);
}

function isRelative({ target }: Reference): boolean {
  return target.startsWith('./') || target.startsWith('../') || target === '..' || target === '.';
}

function segmentsOf(reference: Reference): string[] {
  const { path, target } = reference;
  if (languageOf(path) !== 'javascript') return target.split(SEPARATORS).filter(Boolean);
  const resolved = isRelative(reference) ? posix.join(posix.dirname(path), target) : target;
  const file = languageOf(resolved) ? resolved : `${resolved.replace(/\/$/, '')}.js`;
  const folders = posix
    .dirname(file)
    .split('/')
    .filter((folder) => folder !== '.');
  const name = moduleNameOf(file);
  return name === posix.parse(file).name ? [...folders, name] : folders;
}
