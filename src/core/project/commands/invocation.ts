/** One program that a command starts, itself or behind package scripts, make and shell scripts. */
export interface Invocation {
  /** Without its folder, `.cmd` or `.exe`, and after launchers such as `npx` are taken off. */
  program: string;
  /** Unquoted, and without redirections. */
  args: string[];
  /** Relative to the root; empty for the root. */
  folder: string;
  /** It stands in the test command itself, and behind no script. */
  direct: boolean;
}
