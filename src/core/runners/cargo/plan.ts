import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import type { TestSelection } from '../../domain/tests';
import { ancestorsOf, filesBelow, findAsync, holdsOwnFiles, isFile, readText } from '../../project';
import { parseJsonAs } from '../../util/json';
import type { RunnerRequest } from '../runner';
import { type CargoPlan, type CargoTarget, targetOption } from './arguments';
import { fileOfTest, type ModuleFiles, moduleFilesOf } from './modules';
import { DOCTEST_MARK } from './report';

const targetSchema = z.object({
  name: z.string(),
  kind: z.array(z.string()),
  src_path: z.string(),
  test: z.boolean(),
  doctest: z.boolean(),
});
const metadataSchema = z.object({
  packages: z.array(z.object({ manifest_path: z.string(), targets: z.array(targetSchema) })),
});
type Target = z.infer<typeof targetSchema>;

const KINDS_WITHOUT_TESTS = ['example', 'bench', 'custom-build'];
const LEADING_DASHES = /^[-\s]+/;
/** A fence, or an indented line of a doc comment. A false match only costs a run of rustdoc. */
const MAY_HOLD_DOCTEST = /```|~~~|^[ \t]*\/\/[/!] {5}/m;

export async function planCargoRun(request: RunnerRequest): Promise<CargoPlan> {
  const plan = await planNarrowing(request);
  return request.showsOutput ? { ...plan, showsOutput: true } : plan;
}

async function planNarrowing(request: RunnerRequest): Promise<CargoPlan> {
  const { root, only, filter } = request;
  if (only) return planSelection(request, only);
  if (filter === undefined) return {};
  if (filter.endsWith('.rs')) {
    const files = await filesBelow(root, holdsOwnFiles);
    return planSelection(request, { files: files.filter((file) => file.includes(filter)) });
  }
  // The harness would take a leading dash for an option, and no test's name has one.
  return { filter: filter.replace(DOCTEST_MARK, '').replace(LEADING_DASHES, '').trim() };
}

/** Where a file cannot be traced to a target, everything runs. */
async function planSelection(
  request: RunnerRequest,
  { files, names }: TestSelection,
): Promise<CargoPlan> {
  const chosen: CargoTarget[] = [];
  for (const [manifest, ownFiles] of await byManifest(request.root, files)) {
    const declared = await targetsOf(manifest, request);
    const targets = await chooseTargets(declared, { files: ownFiles, names });
    if (!targets) return {};
    chosen.push(...targets);
  }
  return { targets: merged(chosen) };
}

/** The files that may hold tests, by the manifest of their package. All paths are absolute. */
async function byManifest(root: string, files: string[]): Promise<Map<string, string[]>> {
  const groups = new Map<string, string[]>();
  for (const name of files.filter((file) => file.endsWith('.rs') || file.endsWith('.md'))) {
    const file = join(root, name);
    const candidates = ancestorsOf(dirname(file)).map((folder) => join(folder, 'Cargo.toml'));
    const manifest = await findAsync(candidates, isFile);
    if (manifest === undefined || !(await isFile(file))) continue;
    groups.set(manifest, [...(groups.get(manifest) ?? []), file]);
  }
  return groups;
}

/** Targets that one option selects become one. */
function merged(targets: CargoTarget[]): CargoTarget[] {
  const byOption = new Map<string, CargoTarget>();
  for (const target of targets) {
    const option = targetOption(target).join(' ');
    const earlier = byOption.get(option)?.filters;
    const runsAll = earlier?.length === 0 || target.filters.length === 0;
    const filters = runsAll ? [] : [...new Set([...(earlier ?? []), ...target.filters])];
    byOption.set(option, { ...target, filters });
  }
  return [...byOption.values()];
}

async function targetsOf(
  manifest: string,
  { executor, signal, timeoutMs }: RunnerRequest,
): Promise<Target[]> {
  const chunks: string[] = [];
  const args = ['metadata', '--no-deps', '--offline', '--format-version=1'];
  await executor.run({
    command: { program: 'cargo', args },
    cwd: dirname(manifest),
    timeoutMs,
    signal,
    onStdout: (text) => chunks.push(text),
  });
  const packages = parseJsonAs(metadataSchema, chunks.join(''))?.packages ?? [];
  return packages.find(({ manifest_path }) => manifest_path === manifest)?.targets ?? [];
}

/** `undefined` if one of the Rust files belongs to no target. */
async function chooseTargets(
  targets: Target[],
  selection: TestSelection,
): Promise<CargoTarget[] | undefined> {
  const { files, names } = selection;
  const wantsDoctests = names?.some((name) => name.endsWith(DOCTEST_MARK)) ?? true;
  const untraced = new Set(files.filter((file) => file.endsWith('.rs')));
  const chosen: CargoTarget[] = [];
  for (const target of targets) {
    if (target.kind.some((kind) => KINDS_WITHOUT_TESTS.includes(kind))) continue;
    const modules = await moduleFilesOf(target.src_path);
    const ownFiles = [...modules.values()].filter((file) => files.includes(file));
    for (const file of ownFiles) untraced.delete(file);

    const kind = target.kind.find((one) => one === 'bin' || one === 'test') ?? 'lib';
    const filters = testFilters(modules, selection);
    const hasTests = target.test || kind === 'test';
    if (filters && hasTests) chosen.push({ kind, name: target.name, filters });
    if (target.doctest && wantsDoctests) {
      chosen.push(...(await doctestTargets(target, ownFiles, selection)));
    }
  }
  return untraced.size > 0 ? undefined : chosen;
}

/** What picks the wanted tests out of one target. `undefined` if it has none of them. */
function testFilters(modules: ModuleFiles, { files, names }: TestSelection): string[] | undefined {
  if (names) {
    const own = names
      .filter((name) => !name.endsWith(DOCTEST_MARK))
      .filter((name) => files.includes(fileOfTest(modules, name) ?? ''));
    return own.length > 0 ? own : undefined;
  }
  const paths = [...modules].filter(([, file]) => files.includes(file)).map(([path]) => path);
  if (paths.length === 0) return undefined;
  // The tests of the crate's root have no prefix to filter by.
  return paths.includes('') ? [] : paths.map((path) => `${path}::`);
}

async function doctestTargets(
  { name }: Target,
  ownFiles: string[],
  { files }: TestSelection,
): Promise<CargoTarget[]> {
  // A document's examples may be reported under the Rust file that includes it.
  if (files.some((file) => file.endsWith('.md'))) return [{ kind: 'doc', name, filters: [] }];
  const filters: string[] = [];
  for (const file of ownFiles) {
    if (MAY_HOLD_DOCTEST.test((await readText(file)) ?? '')) filters.push(basename(file));
  }
  return filters.length > 0 ? [{ kind: 'doc', name, filters }] : [];
}
