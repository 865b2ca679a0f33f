// Programs that only start another: environment setters, coverage tools and package runners.

interface Launcher {
  /** The words after the program that make it a launcher. */
  verb?: RegExp;
  /** Options whose value is the next word. */
  valued?: RegExp;
  /** How many words of its own come before the command. */
  operands?: number;
}

const COVERAGE: Launcher = {
  valued:
    /^(-[rxneoi]|--(reporter|exclude|include|extension|require|lines|branches|functions|statements|src|config|nycrc-path|(reports?|temp)-dir(ectory)?))$/,
};
const PYTHON_PROJECT: Launcher = {
  verb: /^run$/,
  valued: /^(-[pe]|--(with|python|extra|group|package|project|env-file))$/,
};
export const PYTHON_MANAGERS = ['uv', 'poetry', 'pipenv', 'pdm', 'hatch', 'rye'];
const PACKAGE_RUNNER: Launcher = { valued: /^(-p|--package)$/ };

const LAUNCHERS = new Map<string, Launcher>(
  Object.entries({
    env: { valued: /^-u$/ },
    'cross-env': {},
    dotenv: { valued: /^-[evc]$/ },
    'env-cmd': { valued: /^-[fe]$/ },
    exec: {},
    command: {},
    time: {},
    nice: { valued: /^-n$/ },
    timeout: { valued: /^-[sk]$/, operands: 1 },
    'xvfb-run': { valued: /^-[sn]$/ },
    corepack: {},
    npx: PACKAGE_RUNNER,
    pnpx: PACKAGE_RUNNER,
    bunx: PACKAGE_RUNNER,
    npm: { ...PACKAGE_RUNNER, verb: /^(exec|x)$/ },
    pnpm: { verb: /^(exec|dlx)$/ },
    yarn: { verb: /^(exec|dlx)$/ },
    c8: COVERAGE,
    nyc: COVERAGE,
    istanbul: { ...COVERAGE, verb: /^(cover|test)$/ },
    ...Object.fromEntries(PYTHON_MANAGERS.map((name) => [name, PYTHON_PROJECT])),
  }),
);
const INSTALLED_PROGRAM =
  /(^|[\\/])node_modules[\\/](\.bin[\\/]|(mocha|jest|jest-cli|vitest|tape|tap|c8|nyc)[\\/](bin[\\/]|vitest\.mjs))/;

const COVERAGE_SUBCOMMANDS = ['report', 'check-coverage', 'merge', 'instrument'];
const OPTION_OR_VARIABLE = /^(-|\w+=)/;
const PATH_SEPARATOR = /[\\/]/;
const SCRIPT_EXTENSION = /\.[cm]?js$/;
const WINDOWS_EXTENSION = /\.(cmd|exe|bat)$/i;
const VERSION_SUFFIX = /(?<=\w)@[\w.^~]+$/;

export function programOf(word: string): string {
  const file = word.split(PATH_SEPARATOR).at(-1) ?? '';
  const name = INSTALLED_PROGRAM.test(word) ? file.replace(SCRIPT_EXTENSION, '') : file;
  return name.replace(WINDOWS_EXTENSION, '').replace(VERSION_SUFFIX, '');
}

/** The index of the word that names the program which does the work. */
export function programIndex(words: string[]): number {
  let index = 0;
  for (;;) {
    const next = afterLauncher(words, index);
    if (next === undefined || next >= words.length) return index;
    index = next;
  }
}

/** The index of the program that the launcher at `start` starts, if that word is a launcher. */
function afterLauncher(words: string[], start: number): number | undefined {
  const program = programOf(words[start] ?? '');
  if (program === 'node') {
    const script = words.findIndex((word, at) => at > start && INSTALLED_PROGRAM.test(word));
    return script < 0 ? undefined : script;
  }
  const launcher = LAUNCHERS.get(program);
  if (!launcher) return undefined;
  const subcommand = words[start + 1] ?? '';
  if (launcher.verb && !launcher.verb.test(subcommand)) return undefined;
  if (launcher === COVERAGE && COVERAGE_SUBCOMMANDS.includes(subcommand)) return undefined;

  let at = start + (launcher.verb ? 2 : 1);
  while (OPTION_OR_VARIABLE.test(words[at] ?? '')) {
    at += launcher.valued?.test(words[at] ?? '') ? 2 : 1;
  }
  return at + (launcher.operands ?? 0);
}
