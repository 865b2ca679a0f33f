// Which renamings the source bears out. The tests' own edits never vouch for one.
import { parseSource } from '../parse';
import { type Declaration, declarationsIn, MODULE, moduleNameOf, PARAMETER } from './declarations';

/** `null`: there is no such file, or it is not text. */
export interface FileTexts {
  path: string;
  before: string | null;
  after: string | null;
}

type Side = 'before' | 'after';

/** What the changed source files declared before, and declare now. */
export class SourceChange {
  readonly #byName: Record<Side, Map<string, Declaration[]>>;
  readonly #owners: Record<Side, Set<string>>;

  private constructor(before: Declaration[], after: Declaration[]) {
    this.#byName = { before: byName(before), after: byName(after) };
    this.#owners = { before: ownersOf(before), after: ownersOf(after) };
  }

  static async of(files: FileTexts[]): Promise<SourceChange> {
    const declared: Record<Side, Declaration[]> = { before: [], after: [] };
    for (const file of files) {
      for (const side of ['before', 'after'] as const) {
        declared[side].push(...(await declarationsOf(file.path, file[side])));
      }
    }
    return new SourceChange(declared.before, declared.after);
  }

  isGone(name: string): boolean {
    return this.#onlyIn('before', name).length > 0;
  }

  isFresh(name: string): boolean {
    return this.#onlyIn('after', name).length > 0;
  }

  /** `keys`: only a parameter was renamed, so only the keys of arguments may follow it. */
  reachOfRenaming(from: string, to: string): 'all' | 'keys' | undefined {
    // Then a test could pass from one thing that exists to another.
    if (this.#isShared('after', from) && this.#isShared('before', to)) return undefined;
    const fresh = this.#onlyIn('after', to);
    const renamed = this.#onlyIn('before', from).filter(({ owner }) =>
      fresh.some((declaration) => this.#isSameOwner(owner, declaration.owner)),
    );
    if (renamed.length === 0) return undefined;
    return renamed.every(({ owner }) => owner === PARAMETER) ? 'keys' : 'all';
  }

  /** It has left a file, and another has it under the name `to`. A copy is no move. */
  hasMoved(from: string, to: string): boolean {
    const before = this.#filesWith('before', from);
    const after = this.#filesWith('after', to);
    return (
      before.some((path) => !after.includes(path)) && after.some((path) => !before.includes(path))
    );
  }

  /** A file that imports call by this name is gone. */
  hasLostModule(name: string): boolean {
    const staying = this.#modulesNamed('after', name);
    return this.#modulesNamed('before', name).some((path) => !staying.includes(path));
  }

  hasChangedModule(name: string): boolean {
    return this.#modulesNamed('after', name).length > 0;
  }

  #named(side: Side, name: string): Declaration[] {
    return this.#byName[side].get(name) ?? [];
  }

  #modulesNamed(side: Side, name: string): string[] {
    return this.#named(side, name).flatMap(({ owner, path }) => (owner === MODULE ? path : []));
  }

  #filesWith(side: Side, name: string): string[] {
    return this.#named(side, name).flatMap(({ owner, path }) => (owner === PARAMETER ? [] : path));
  }

  #isShared(side: Side, name: string): boolean {
    return this.#named(side, name).some(({ owner }) => owner !== PARAMETER && owner !== MODULE);
  }

  /** The declarations of a name that the other side has fewer of, for the same owner. */
  #onlyIn(side: Side, name: string): Declaration[] {
    const ours = this.#named(side, name);
    const theirs = this.#named(side === 'before' ? 'after' : 'before', name);
    const count = (among: Declaration[], wanted: string): number =>
      among.filter(({ owner }) => owner === wanted).length;
    return ours.filter(({ owner }) => count(ours, owner) > count(theirs, owner));
  }

  /** A class may have been renamed with its member. */
  #isSameOwner(before: string, after: string): boolean {
    if (before === after) return true;
    const areClasses = [before, after].every((owner) => /^[^<]/.test(owner));
    return areClasses && !this.#owners.after.has(before) && !this.#owners.before.has(after);
  }
}

async function declarationsOf(path: string, text: string | null): Promise<Declaration[]> {
  if (text === null) return [];
  const parsed = await parseSource(path, text);
  const names = new Set([moduleNameOf(path), ...path.split('/').slice(0, -1)]);
  const modules = [...names].map((name) => ({ name, owner: MODULE, path }));
  return parsed.status === 'parsed' ? [...modules, ...declarationsIn(path, parsed.root)] : modules;
}

function byName(declarations: Declaration[]): Map<string, Declaration[]> {
  const groups = new Map<string, Declaration[]>();
  for (const declaration of declarations) {
    const group = groups.get(declaration.name) ?? [];
    group.push(declaration);
    groups.set(declaration.name, group);
  }
  return groups;
}

function ownersOf(declarations: Declaration[]): Set<string> {
  return new Set(declarations.map(({ owner }) => owner));
}
