import type { Comparison } from '../../domain/evidence';
import type { FileChange } from '../../domain/files';
import { quoted } from '../../util/wording';
import type { Monorepo, Package } from './monorepo';

export type Affected = NonNullable<Comparison['affected']>;

/** With one of these changed, the base may have other packages, or another graph. */
const MANIFEST = /(^|\/)(package\.json|project\.json|Cargo\.toml|go\.(mod|sum|work))$/;

/** The changed packages and those that depend on them, or else why the whole suite must run. */
export function findAffected(
  monorepo: Monorepo | 'unreadable' | undefined,
  changes: readonly FileChange[],
): Affected {
  if (monorepo === undefined) return { reason: 'the test command covers no monorepo' };
  if (monorepo === 'unreadable') return { reason: 'the graph of the packages could not be read' };
  if (changes.length === 0) return { reason: 'nothing changed' };

  const changed = new Set<Package>();
  for (const { path } of changes) {
    if (MANIFEST.test(path)) return { reason: `the manifest ${quoted(path)} changed` };
    const owner = ownerOf(path, monorepo);
    if (!owner) return { reason: `${quoted(path)} is in no package` };
    changed.add(owner);
  }
  const newOrGone = [...changed].find((each) => !existsOnBothSides(each, changes));
  if (newOrGone) return { reason: `the package ${quoted(newOrGone.name)} was added or removed` };

  const selected = withDependents(changed, monorepo.packages);
  if (selected.length === monorepo.packages.length) return { reason: 'every package is affected' };
  const narrowing = monorepo.narrow(selected);
  if (!narrowing) return { reason: 'the test command cannot be narrowed to the affected packages' };
  return { ...narrowing, packages: selected.map(({ name }) => name) };
}

function ownerOf(path: string, monorepo: Monorepo): Package | undefined {
  const [innermost] = monorepo.packages
    .filter(({ folder }) => folder === '' || path.startsWith(`${folder}/`))
    .sort((a, b) => b.folder.length - a.folder.length);
  if (!innermost) return undefined;
  const isOwned = monorepo.owns?.(innermost, path) ?? innermost.folder !== '';
  return isOwned ? innermost : undefined;
}

function existsOnBothSides({ files }: Package, changes: readonly FileChange[]): boolean {
  if (!files) return true;
  const oneSided = changes.filter(({ before, after }) => before === null || after === null);
  return files.some((file) => !oneSided.some(({ path }) => path === file));
}

/** In the monorepo's own order, so that the same packages always give the same command. */
function withDependents(changed: ReadonlySet<Package>, packages: Package[]): Package[] {
  const reached = new Set(changed);
  for (const { name } of reached) {
    for (const other of packages) {
      if (other.dependencies.includes(name)) reached.add(other);
    }
  }
  return packages.filter((each) => reached.has(each));
}
