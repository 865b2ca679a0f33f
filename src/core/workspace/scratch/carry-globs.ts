const PATTERN_SYNTAX = /[*?[{(!@+\\]/;

/** The path with which a glob starts: `../data` for `../data/*.csv`. */
export function fixedPartOf(glob: string): string {
  const parts = glob.split('/').filter((part) => part !== '' && part !== '.');
  const firstPattern = parts.findIndex((part) => PATTERN_SYNTAX.test(part));
  return parts.slice(0, firstPattern < 0 ? undefined : firstPattern).join('/');
}

/** Spares the walk through a large folder when the glob starts somewhere else. */
export function mayMatchBelow(glob: string, folder: string): boolean {
  const fixed = fixedPartOf(glob);
  if (`${fixed}/`.startsWith(`${folder}/`)) return true;
  const startsAbove = fixed === '' || folder.startsWith(`${fixed}/`);
  const goesDeeper = glob.includes('**') || glob.split('/').length > folder.split('/').length;
  return startsAbove && (goesDeeper || fixed === glob.replace(/\/$/, ''));
}
