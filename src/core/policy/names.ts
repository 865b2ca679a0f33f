const NTFS_STREAM_NAME = /::\$data$/;
/** The look-behind keeps a long run of dots from taking quadratic time. */
const TRAILING_DOTS_AND_SPACES = /(?<![. ])[. ]+$/;

/**
 * The path as macOS and Windows may read it: any case, either slash, and no dots, spaces or stream
 * name after a file's name. It starts with a slash, so that a pattern can ask for a whole name.
 */
export function comparable(path: string): string {
  const plainPath = path.toLowerCase().replace(NTFS_STREAM_NAME, '');
  const names = plainPath.split(/[\\/]/).map((name) => name.replace(TRAILING_DOTS_AND_SPACES, ''));
  return names
    .filter((name) => name !== '')
    .map((name) => `/${name}`)
    .join('');
}

/** Matches a comparable path that ends in one of these names. */
export function filesNamed(...lists: string[]): RegExp {
  return new RegExp(`/(${alternatives(lists)})$`);
}

/** Matches a comparable path that is, or lies in, a folder with one of these names. */
export function foldersNamed(...lists: string[]): RegExp {
  return new RegExp(`/(${alternatives(lists)})(/|$)`);
}

/** Each list has names with spaces between, and `*` as in a glob. */
function alternatives(lists: string[]): string {
  const names = lists.flatMap((list) => list.toLowerCase().split(' '));
  return names.map((name) => name.replaceAll('.', '\\.').replaceAll('*', '[^/]*')).join('|');
}
