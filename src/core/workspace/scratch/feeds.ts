// Whether an ignored file may have been made from a source file, going by their names.
import { posix } from 'node:path';
import { isGenerated } from './kinds';

export interface IgnoredFile {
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
const CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kt|rb|php)$/;

export function mayFeed(source: string, ignored: IgnoredFile): boolean {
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
  if (isGenerated(path)) return GENERATOR.test(source) || (isNamedAlike && !CODE.test(source));
  return scriptSourcesOf(path).includes(source);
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
