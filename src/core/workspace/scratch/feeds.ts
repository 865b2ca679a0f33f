// Whether an ignored file may have been made from a source file, going by their names.
import { posix } from 'node:path';
import { isCode, isGenerated } from './kinds';

export interface PossibleOutput {
  path: string;
  isInBuildFolder: boolean;
}

interface Compiler {
  source: RegExp;
  /** Its output wherever that lies, and what is its output only in a build folder. */
  anywhere?: RegExp;
  inBuildFolder?: RegExp;
}

const SCRIPT_SOURCE = /\.([cm]?[jt]sx?|vue|svelte|coffee|json|css)$/;
const SCRIPT_OUTPUT = /\.([cm]?jsx?|d\.[cm]?ts|map)$/;
const COMPILERS: Compiler[] = [
  { source: /\.pot?$/, anywhere: /\.mo$/ },
  { source: /\.(s[ac]ss|less|styl)$/, anywhere: /\.css(\.map)?$/ },
  { source: SCRIPT_SOURCE, inBuildFolder: /\.([cm]?jsx?|d\.[cm]?ts|map|css|html)$/ },
  {
    source: /\.(c|cc|cpp|cxx|h|hpp|rs|go|zig|pyx|pxd|f90)$/,
    anywhere: /\.(so|dylib|dll|exe|pyd|node|wasm|o|a|rlib)$/,
    inBuildFolder: /(^|\/)[^./]+$/,
  },
  {
    source: /\.(java|kt|scala|groovy)$/,
    anywhere: /\.class$|(^|\/)(target|build)\/.*\.[jw]ar$/,
  },
];

/** Schemas and grammars, which exist to have code made from them. */
const SCHEMA =
  /\.(proto|graphql|gql|prisma|thrift|avsc|fbs|capnp|pegjs|peggy|jison|ne|g4|y|l|pyx)$|(^|\/)(openapi|swagger)[^/]*\.(json|ya?ml)$/;
const GENERATOR = /(^|\/)(gen|generate|codegen)([-_.][^/]*)?$/;
const DATA = /\.(ya?ml|toml|json|[ct]sv|xml|sql)$/;
const PROSE = /\.(md|rst|adoc)$/;
/** The folder that holds a tree of scripts, in `src/a/b.ts` and in `gen/a/b.js`. */
const TREE_FOLDER = /(^|\/)(src|[._]*(gen|generated|autogen|codegen)_*)\//;

export function mayFeed(source: string, ignored: PossibleOutput): boolean {
  const { path, isInBuildFolder } = ignored;
  const compilesTo = (compiler: Compiler): boolean =>
    compiler.anywhere?.test(path) === true ||
    (isInBuildFolder && compiler.inBuildFolder?.test(path) === true);
  if (COMPILERS.some((compiler) => compiler.source.test(source) && compilesTo(compiler))) {
    return true;
  }

  const isNamedAlike = stemOf(path) === stemOf(source);
  if (SCHEMA.test(source)) return isNamedAlike || isGenerated(path) || isInBuildFolder;
  if (isInBuildFolder) return isNamedAlike;
  if (isConvertedData(source, path)) return true;
  if (!isGenerated(path)) return scriptSourcesOf(path).includes(source);
  if (GENERATOR.test(source)) return true;
  if (!isNamedAlike) return false;
  if (isCode(source)) return isAtSamePlaceInTree(source, path);
  return !(PROSE.test(source) && isCode(path));
}

/** Such as `colors.json` beside `colors.yaml`. */
function isConvertedData(source: string, path: string): boolean {
  const [from, to] = [posix.parse(source), posix.parse(path)];
  return DATA.test(source) && from.dir === to.dir && from.name === to.name;
}

/** A compiler keeps the layout of `src`, whatever its output folder is called. */
function isAtSamePlaceInTree(source: string, path: string): boolean {
  const folderOf = (file: string): string => posix.dirname(file.replace(TREE_FOLDER, '$1src/'));
  return SCRIPT_OUTPUT.test(path) && folderOf(source) === folderOf(path);
}

/** The files beside a script that a compiler would have made it from. */
export function scriptSourcesOf(path: string): string[] {
  if (!SCRIPT_OUTPUT.test(path)) return [];
  const start = path.replace(/\.map$/, '').replace(SCRIPT_OUTPUT, '');
  return ['ts', 'tsx', 'mts', 'cts', 'jsx', 'coffee', 'res'].map((ending) => `${start}.${ending}`);
}

function stemOf(path: string): string {
  return posix.basename(path).replace(/(?<=.)\..*$/, '');
}
