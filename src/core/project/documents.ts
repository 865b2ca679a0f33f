// Which files are for people to read, by their names. One that the source loads is data all the same.
import { posix } from 'node:path';

const PROSE_ENDING = /\.(md|markdown|rst|adoc|asciidoc|org|textile|rdoc|pod)$/i;
const USUAL_NAME =
  /^(readme|changelog|changes|history|news|releases?|licen[cs]e|unlicense|copying|copyright|notice|authors|contributors|maintainers|thanks|credits|contributing|security|code.of.conduct|todo|faq|upgrading|agents|claude)([-_][\w-]+)?(\.[a-z]{2}([-_][a-z]+)?(?=\.))?(\.(md|markdown|rst|adoc|txt))?$/i;
const DOCUMENTS_FOLDER =
  /(^|\/)(docs?|documentation|man|\.changeset|changelog\.d|newsfragments|\.github)\//i;
/** These are documents only where documents are kept. */
const ILLUSTRATION_OR_TEXT = /\.(txt|mdx|png|jpe?g|gif|svg|webp|pdf|[1-8])$/i;
const TEXT_FOR_TOOLS = /requirements|constraints|CMakeLists/;
const SOURCE_FOLDER = /(^|\/)(src|lib|source)\//;

export function isNamedLikeDocument(path: string): boolean {
  return PROSE_ENDING.test(path) || isUsualDocument(path);
}

/** A README and its kin, or a page among the project's documentation. */
export function isUsualDocument(path: string): boolean {
  const { base, ext } = posix.parse(path);
  // A script can be called `release` or `changelog`.
  if (USUAL_NAME.test(base) && (ext !== '' || /^[A-Z]/.test(base))) return true;
  const folder = DOCUMENTS_FOLDER.exec(path);
  if (!folder || SOURCE_FOLDER.test(path.slice(0, folder.index + 1))) return false;
  return PROSE_ENDING.test(base) || (ILLUSTRATION_OR_TEXT.test(base) && !TEXT_FOR_TOOLS.test(base));
}
