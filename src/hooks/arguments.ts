// The command line of the process that the hooks are in, before its runner has read it.

const BAIL = /^(-b|--bail)(=.*)?$/;
const COUNT = /^\d+$/;

/** Returns what puts the present arguments back. The project's code may parse them too. */
export function rememberArguments(): () => void {
  const { argv } = process;
  let remembered: string[] | undefined = [...argv];
  return () => {
    if (remembered) argv.splice(0, Infinity, ...remembered);
    remembered = undefined;
  };
}

/** Calls back before each use of `process.argv`. */
export function beforeArgumentsAreRead(listener: () => void): void {
  let { argv } = process;
  Object.defineProperty(process, 'argv', {
    get() {
      listener();
      return argv;
    },
    set(value: string[]) {
      argv = value;
    },
  });
}

export function hasArgument(pattern: RegExp): boolean {
  return process.argv.some((argument) => pattern.test(argument));
}

export function removeArguments(pattern: RegExp): void {
  const kept = process.argv.slice(2).filter((argument) => !pattern.test(argument));
  process.argv.splice(2, Infinity, ...kept);
}

/** They go before a `--`, after which everything is a file. */
export function addOptions(...options: string[]): void {
  const separator = process.argv.indexOf('--', 2);
  process.argv.splice(separator < 0 ? process.argv.length : separator, 0, ...options);
}

/** Removes `name value` or `name=value`, and returns the value. */
export function takeOption(name: string): string | undefined {
  const at = process.argv.findIndex((word) => word === name || word.startsWith(`${name}=`));
  if (at < 0) return undefined;
  if (process.argv[at] === name) return process.argv.splice(at, 2)[1];
  const [option] = process.argv.splice(at, 1);
  return option?.slice(name.length + 1);
}

/** A runner that stops at the first failure would hide the other tests. */
export function removeBail(): void {
  const at = process.argv.findIndex((argument) => BAIL.test(argument));
  if (at < 0) return;
  const hasCount = COUNT.test(process.argv[at + 1] ?? '');
  process.argv.splice(at, hasCount ? 2 : 1);
}
