/** What one ecosystem has installed for a project. */
export interface Installs {
  /** Lines that differ whenever the installs do. */
  marks: string[];
  versions: Record<string, string>;
}

export interface InstalledPackage {
  /** A package of the project's own need not have one. */
  version?: string;
  /** It is linked in, or an editable install. */
  isOwn: boolean;
}

/** What a manifest asks of one package. */
export interface Requirement {
  range: string;
  /** It is optional, or for some platforms only. */
  mayBeAbsent: boolean;
}
