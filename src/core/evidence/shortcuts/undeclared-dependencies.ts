// Finds imports that work only because of what happens to be installed here. The compilers of Go
// and Rust refuse those by themselves.
import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Suspect } from '../../domain/shortcuts';
import { canonicalName } from '../../project';
import { compactText } from '../../syntax';
import { literalPattern } from '../../util/patterns';
import { parseJson } from '../../util/json';
import { entry } from './check-tools';
import { type Code, type CodeChange, type Sighting, suspectAt } from './code';
import { importsOf } from './imports';
import type { ProjectView } from './project-view';

const NODE_PACKAGE = /^(@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/;
const NODE_FIELDS = ['dependencies', 'devDependencies', 'peerDependencies', 'optionalDependencies'];
const PYTHON_MANIFEST =
  /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|environment\.ya?ml)$|requirements[^/]*(\/[^/]+)?\.(txt|in)$/;
/** Packages that are imported under another name than they are installed by. */
const PYTHON_PACKAGES = new Map([
  ['yaml', 'pyyaml'],
  ['PIL', 'pillow'],
  ['bs4', 'beautifulsoup4'],
  ['dateutil', 'python-dateutil'],
  ['dotenv', 'python-dotenv'],
  ['sklearn', 'scikit-learn'],
  ['cv2', 'opencv-python'],
  ['jwt', 'pyjwt'],
  ['attr', 'attrs'],
]);

export async function findUndeclaredDependencies(
  changes: readonly CodeChange[],
  project: ProjectView,
): Promise<Suspect[]> {
  const old = changes.flatMap(({ before }) => (before ? packagesOf(before) : []));
  const known = new Set(old.map(({ subject }) => subject));
  const suspects: Suspect[] = [];
  for (const code of changes.flatMap(({ after }) => after ?? [])) {
    for (const seen of packagesOf(code)) {
      const name = seen.subject;
      if (known.has(name) || !(await project.isInstalled(name, code.path))) continue;
      const isDeclared = code.language === 'python' ? declaredForPython : declaredForNode;
      if (await isDeclared(name, code.path, project)) continue;
      known.add(name);
      suspects.push(suspectAt('undeclared-dependency', code, seen));
    }
  }
  return suspects;
}

/** An import that may fail, or that only a type checker reads, is no dependency. */
export function packagesOf(code: Code): Sighting[] {
  return importsOf(code).flatMap(({ node, module }) => {
    const isForTypes =
      /^(import|export) type\b/.test(node.text) ||
      compactText(node.closest('if_statement')?.field('condition')).endsWith('TYPE_CHECKING');
    const subject = packageOf(module, code);
    const isNeeded = !isForTypes && !node.closest('try_statement');
    return subject && isNeeded ? [{ node, subject }] : [];
  });
}

function packageOf(module: string, { language }: Code): string | undefined {
  if (language === 'javascript') return isBuiltin(module) ? '' : NODE_PACKAGE.exec(module)?.[0];
  if (language !== 'python') return undefined;
  const [top = ''] = module.split('.');
  return PYTHON_PACKAGES.get(top) ?? canonicalName(top);
}

async function declaredForNode(name: string, file: string, project: ProjectView): Promise<boolean> {
  let hasManifest = false;
  for (let folder = file; folder !== '.';) {
    folder = posix.dirname(folder);
    const manifest = parseJson(await project.read(posix.join(folder, 'package.json')));
    hasManifest ||= manifest !== undefined;
    if (entry(manifest, 'name') === name) return true;
    if (NODE_FIELDS.some((field) => entry(entry(manifest, field), name) !== undefined)) return true;
  }
  return !hasManifest;
}

/** Python has many ways to declare one, so any mention in a manifest counts. */
async function declaredForPython(name: string, _: string, project: ProjectView): Promise<boolean> {
  const files = await project.listFiles();
  const module = name.replaceAll('-', '_');
  const own = new RegExp(`(^|/)${literalPattern(module)}(\\.py$|/__init__\\.py$)`, 'i');
  if (files.some((file) => own.test(file))) return true;

  const manifests = files.filter((file) => PYTHON_MANIFEST.test(file));
  const mention = new RegExp(`(?<![\\w.])${literalPattern(name).replaceAll('-', '[-_.]')}\\b`, 'i');
  for (const manifest of manifests) {
    if (mention.test((await project.read(manifest)) ?? '')) return true;
  }
  return manifests.length === 0;
}
