import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import type { TestSelection } from '../../domain/tests';
import { ancestorsOf, filesBelow, findAsync, holdsOwnFiles } from '../../project/folders';
import { isFile, readText } from '../../project/project-files';
import { parseJson } from '../../util/json';
import type { RunnerRequest } from '../runner';
import type { CargoPlan, CargoTarget } from './arguments';
import { fileOfTest, moduleFilesOf } from './modules';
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

export async function planCargoRun(run: RunnerRequest): Promise<CargoPlan> {
  const { root, only, filter } = run;
  if (only) return planSelection(run, only);
  if (filter?.endsWith('.rs'))
    return planSelection(run, {
      files: (await filesBelow(root, holdsOwnFiles)).filter((file) => file.includes(filter)),
    });
  // The harness would take a leading dash for an option, and no test's name has one.
  return {
    filter: filter
      ?.replace(DOCTEST_MARK, '')
      .replace(/^[-\s]+/, '')
      .trim(),
  };
}

/** Where a file cannot be traced to a target, everything runs. */
async function planSelection(
  run: RunnerRequest,
  { files, names }: TestSelection,
): Promise<CargoPlan> {
  const byPackage = new Map<string, string[]>();
  for (const file of files
    .filter((name) => /\.(rs|md)$/.test(name))
    .map((name) => join(run.root, name))) {
    const folder = await findAsync(ancestorsOf(dirname(file)), (candidate) =>
      isFile(candidate, 'Cargo.toml'),
    );
    if (folder && (await isFile(file)))
      byPackage.set(folder, [...(byPackage.get(folder) ?? []), file]);
  }
  const chosen = new Map<string, CargoTarget>();
  for (const [folder, own] of byPackage) {
    const targets = await chooseTargets(
      await targetsOf(join(folder, 'Cargo.toml'), run),
      own,
      names,
    );
    if (!targets) return {};
    for (const target of targets) {
      const key =
        target.kind === 'lib' || target.kind === 'doc'
          ? target.kind
          : `${target.kind} ${target.name}`;
      const earlier = chosen.get(key)?.filters;
      const isWhole = earlier?.length === 0 || target.filters.length === 0;
      chosen.set(key, {
        ...target,
        filters: isWhole ? [] : [...new Set([...(earlier ?? []), ...target.filters])],
      });
    }
  }
  return { targets: [...chosen.values()] };
}

async function targetsOf(
  manifest: string,
  { executor, signal, timeoutMs }: RunnerRequest,
): Promise<Target[]> {
  let json = '';
  const args = ['metadata', '--no-deps', '--offline', '--format-version=1'];
  await executor.run({
    command: { program: 'cargo', args },
    cwd: dirname(manifest),
    timeoutMs,
    signal,
    onStdout: (text) => (json += text),
  });
  return (
    metadataSchema
      .safeParse(parseJson(json))
      .data?.packages.find(({ manifest_path }) => manifest_path === manifest)?.targets ?? []
  );
}

async function chooseTargets(
  targets: Target[],
  files: string[],
  names: string[] | undefined,
): Promise<CargoTarget[] | undefined> {
  const chosen: CargoTarget[] = [];
  const untraced = new Set(files.filter((file) => file.endsWith('.rs')));
  const wantsDoctests = names?.some((name) => name.endsWith(DOCTEST_MARK)) ?? true;
  for (const { name, kind: kinds, src_path, test, doctest } of targets.filter(
    ({ kind }) => !kind.some((one) => /example|bench|custom-build/.test(one)),
  )) {
    const kind = kinds.find((one) => one === 'bin' || one === 'test') ?? 'lib';
    const modules = await moduleFilesOf(src_path);
    const wanted = [...modules].filter(([, file]) => files.includes(file));
    for (const [, file] of wanted) untraced.delete(file);
    const byModule = wanted.some(([path]) => path === '')
      ? []
      : wanted.map(([path]) => `${path}::`);
    const byName = names?.filter(
      (one) => !one.endsWith(DOCTEST_MARK) && files.includes(fileOfTest(modules, one) ?? ''),
    );
    if (wanted.length > 0 && (test || kind === 'test') && byName?.length !== 0)
      chosen.push({ kind, name, filters: byName ?? byModule });
    if (!doctest || !wantsDoctests) continue;
    // A document's examples are reported under the Rust file that includes it, or under its own name.
    if (files.some((file) => file.endsWith('.md'))) chosen.push({ kind: 'doc', name, filters: [] });
    for (const [, file] of wanted) {
      if (/```|~~~|^[ \t]*\/\/[/!] {5}/m.test((await readText(file)) ?? ''))
        chosen.push({ kind: 'doc', name, filters: [basename(file)] });
    }
  }
  return untraced.size > 0 ? undefined : chosen;
}
