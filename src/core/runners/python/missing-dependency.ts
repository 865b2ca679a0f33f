import { join } from 'node:path';
import { namesIn } from '../../project/folders';
import { readText } from '../../project/project-files';
import { canonicalName, requirementsIn } from '../../project/python/requirements';

/** Well-known distributions whose name is not their module's, even without a `py` or `python-` in front. */
const DISTRIBUTIONS: Record<string, string> = {
  bs4: 'beautifulsoup4',
  PIL: 'pillow',
  sklearn: 'scikit-learn',
  cv2: 'opencv-python',
  attr: 'attrs',
  rest_framework: 'djangorestframework',
};

/** A sentence on the first of these missing modules that installing the project would have provided. */
export async function explainMissing(
  modules: string[],
  folders: string[],
): Promise<string | undefined> {
  if (modules.length === 0) return undefined;
  for (const folder of folders) {
    const [declared, own] = await Promise.all([declaredIn(folder), namesIn(folder, 'src')]);
    for (const module of modules) {
      const name = canonicalName(module);
      const found = [
        name,
        `py${name}`,
        `python-${name}`,
        `${name}-binary`,
        DISTRIBUTIONS[module] ?? name,
      ].find((candidate) => declared.has(candidate));
      if (own.includes(module) || own.includes(`${module}.py`))
        return `The project's own package ${module} is not installed, and src is not on Python's path.`;
      if (found)
        return `The Python package ${found} is declared in ${declared.get(found)} but is not installed.`;
    }
  }
  return undefined;
}

/** The manifest that declares each name. */
async function declaredIn(folder: string): Promise<Map<string, string>> {
  const lists = (await namesIn(folder, 'requirements')).map((name) => `requirements/${name}`);
  const paths = [...(await namesIn(folder)), ...lists].filter((path) =>
    /^(pyproject\.toml|setup\.(cfg|py)|Pipfile)$|requirements/.test(path),
  );
  const entries = await Promise.all(
    paths.map(async (path) => {
      const names = requirementsIn(path, (await readText(join(folder, path))) ?? '', 'all').keys();
      return [...names].map((name) => [name, path] as const);
    }),
  );
  return new Map(entries.flat());
}
