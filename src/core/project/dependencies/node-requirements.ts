import { parseManifest } from '../commands/manifest';
import type { Requirement } from '../installs/installs';

const LOCAL_RANGE = /^(workspace|link|file):/;

/** What a package.json has installed from elsewhere, for its tests too. */
export function nodeRequirementsIn(text: string): Map<string, Requirement> {
  const { dependencies, devDependencies, optionalDependencies } = parseManifest(text);
  const declared = { ...dependencies, ...devDependencies, ...optionalDependencies };
  const requirements = new Map<string, Requirement>();
  for (const [name, range] of Object.entries(declared)) {
    const mayBeAbsent = Object.hasOwn(optionalDependencies, name);
    if (!LOCAL_RANGE.test(range)) requirements.set(name, { range, mayBeAbsent });
  }
  return requirements;
}
