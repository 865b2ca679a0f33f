import { isLegacyEncoding } from '../edits';
import type { RunContext } from '../evidence';

/** The encoding other than UTF-8 that the editor, or else `--encoding`, names for a file. */
export function namedEncoding({ host, log }: RunContext, path: string): string | undefined {
  const names = [host.editor?.encodingOf?.(path), log.state.options.encoding];
  return names.find(isLegacyEncoding);
}
