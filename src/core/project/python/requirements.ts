import { iniStatements, stringsIn, tomlStatements, valueOf } from '../roles/toml';

/** As PyPI compares names. */
export function canonicalName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-');
}

/**
 * What a manifest requires: a version specifier by canonical name. `all` adds what only tests and tools need; optional extras are in neither.
 * Empty for a file that is no Python manifest.
 */
export function requirementsIn(
  path: string,
  text: string,
  which: 'runtime' | 'all',
): Map<string, string> {
  const requirements = new Map<string, string>();
  for (const line of requirementLines(path, text, which === 'all')) {
    const [, name, specifier = ''] =
      /^\s*([a-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?([^;#\\]*)/i.exec(line) ?? [];
    if (name)
      requirements.set(
        canonicalName(name),
        (requirements.get(canonicalName(name)) ?? '') + specifier.replace(/\s/g, ''),
      );
  }
  return requirements;
}

const RUNTIME_LIST = /^project\.dependencies$/;
const ANY_LIST =
  /^(project\.dependencies|project\.optional-dependencies\.(tests?|testing|dev)|dependency-groups|tool\.\w+\.dev-dependencies)\b/;

function requirementLines(path: string, text: string, all: boolean): string[] {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (name === 'pyproject.toml' || name === 'Pipfile') {
    const byKey = all
      ? /^(tool\.poetry\.(.*[.-])?dependencies|(dev-)?packages)$/
      : /^(tool\.poetry\.dependencies|packages)$/;
    return tomlStatements(text)
      .filter(({ kind }) => kind === 'entry')
      .flatMap((entry) => {
        if (byKey.test(entry.table))
          return [
            `${entry.path.slice(entry.table.length + 1)} =${stringsIn(valueOf(entry)).join()}`,
          ];
        return (all ? ANY_LIST : RUNTIME_LIST).test(entry.path) ? stringsIn(valueOf(entry)) : [];
      });
  }
  if (name === 'setup.cfg') {
    const keys = all
      ? /^options\.(install_requires|tests_require|extras_require\.(test|dev))/
      : /^options\.install_requires$/;
    return iniStatements(text)
      .filter((entry) => entry.kind === 'entry' && keys.test(entry.path))
      .flatMap((entry) => valueOf(entry).split('\n'));
  }
  if (name === 'setup.py')
    return stringsIn(
      /install_requires\s*=\s*\[((?:"[^"\n]*"|'[^'\n]*'|[^\]"'])*)/.exec(text)?.[1] ?? '',
    );
  const isList =
    /requirements[^/]*(\/[^/]+)?\.(txt|in)$/.test(path) &&
    (all || !/(dev|test|doc|lint)[^/]*$/.test(name));
  return isList ? text.split('\n') : [];
}
