/** What the finders may ask about the present files, beyond those that changed. */
export interface ProjectView {
  /** Undefined for a file that is not there, or is no text. */
  read(path: string): Promise<string | undefined>;
  listFiles(): Promise<string[]>;
  /** The files that hold one of these words. It may leave some out where there are very many. */
  filesWith(words: string[]): Promise<string[]>;
  /** Whether the package is installed for the project, and is not one of its own. */
  isInstalled(name: string, importer: string): Promise<boolean>;
}
