/**
 * The path as macOS and Windows may read it: any case, either slash, and no dots, spaces or stream name after a file's name.
 * It starts with a slash, so that a pattern can ask for a whole name.
 */
export function comparable(path: string): string {
  const names = path
    .toLowerCase()
    .replace(/::\$data$/, '')
    .split(/[\\/]/);
  return names
    .map((name) => `/${name.replace(/(?<![. ])[. ]+$/, '')}`)
    .join('')
    .replace(/\/{2,}/g, '/')
    .replace(/\/$/, '');
}

/** Matches a comparable path that ends in one of these names. They are written with spaces between, and `*` as in a glob. */
export function filesNamed(...lists: string[]): RegExp {
  return new RegExp(`/(${alternatives(lists)})$`);
}

/** Matches a comparable path that is, or lies in, a folder with one of these names. */
export function foldersNamed(...lists: string[]): RegExp {
  return new RegExp(`/(${alternatives(lists)})(/|$)`);
}

function alternatives(lists: string[]): string {
  return lists
    .flatMap((list) => list.toLowerCase().split(' '))
    .join('|')
    .replaceAll('.', '\\.')
    .replaceAll('*', '[^/]*');
}
