/** What one ecosystem has installed for a project. */
export interface Installs {
  /** Lines that differ whenever the installs do. */
  marks: string[];
  versions: Record<string, string>;
}
