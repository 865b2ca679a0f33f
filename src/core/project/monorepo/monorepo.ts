export interface Package {
  /** As its own tool knows it. */
  name: string;
  /** Relative to the root; empty for the root. */
  folder: string;
  /** Names. Those that are no package of the monorepo are passed over. */
  dependencies: string[];
  /** Where it has no manifest: its source files, of which it needs one in order to exist. */
  files?: string[];
}

/** How to test some packages only. */
export interface Narrowing {
  command: string;
  /** Where one runner serves all packages: the folders whose tests it leaves out. */
  skippedPackages?: string[];
}

export interface Monorepo {
  packages: Package[];
  /** Whether that file, which lies below the package's folder, belongs to the package alone. */
  owns?(owner: Package, path: string): boolean;
  /** `undefined` if the test command cannot be narrowed to these. */
  narrow(selected: Package[]): Narrowing | undefined;
}

/** What a tool that knows the graph printed. `undefined` if it failed. */
export type AskTool = (command: string) => Promise<string | undefined>;

export interface MonorepoRequest {
  root: string;
  testCommand: string;
  askTool: AskTool;
}

/** `undefined`: the project or its test command is of another kind. */
export type MonorepoReader = (
  request: MonorepoRequest,
) => Promise<Monorepo | 'unreadable' | undefined>;
