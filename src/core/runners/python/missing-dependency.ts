import { canonicalName, namesIn, readText, requirementsIn } from '../../project';

/** Well-known distributions whose name cannot be guessed from their module's. */
const DISTRIBUTIONS = new Map([
  ['bs4', 'beautifulsoup4'],
  ['PIL', 'pillow'],
  ['sklearn', 'scikit-learn'],
  ['cv2', 'opencv-python'],
  ['attr', 'attrs'],
  ['rest_framework', 'djangorestframework'],
]);
const MANIFEST = /^(pyproject\.toml|setup\.(cfg|py)|Pipfile)$|requirements/;

/** A sentence on the first of these modules that installing the project would have provided. */
export async function explainMissing(
  modules: string[],
  folders: string[],
): Promise<string | undefined> {
  if (modules.length === 0) return undefined;
  for (const folder of folders) {
    const [declared, own] = await Promise.all([declaredIn(folder), namesIn(folder, 'src')]);
    for (const module of modules) {
      if (own.includes(module) || own.includes(`${module}.py`)) {
        return `The project's own package ${module} is not installed, and src is not on Python's path.`;
      }
      const name = distributionsOf(module).find((candidate) => declared.has(candidate));
      if (name) {
        return `The Python package ${name} is declared in ${declared.get(name)} but is not installed.`;
      }
    }
  }
  return undefined;
}

/** The names under which a module may be published. */
function distributionsOf(module: string): string[] {
  const name = canonicalName(module);
  return [name, `py${name}`, `python-${name}`, `${name}-binary`, DISTRIBUTIONS.get(module) ?? name];
}

/** The manifest that declares each name. */
async function declaredIn(folder: string): Promise<Map<string, string>> {
  const lists = (await namesIn(folder, 'requirements')).map((name) => `requirements/${name}`);
  const paths = [...(await namesIn(folder)), ...lists].filter((path) => MANIFEST.test(path));
  const declared = new Map<string, string>();
  for (const path of paths) {
    const requirements = await requirementsIn(path, (await readText(folder, path)) ?? '', 'all');
    for (const name of requirements.keys()) declared.set(name, path);
  }
  return declared;
}
