// The settings of a configuration file that is written in JavaScript or TypeScript.
import { accessOf } from './javascript-references';
import type { SyntaxNode } from './node';
import { stringValue } from './tokens';

/** The values given to these keys at any depth: `key: value`, `{ key }` or `config.key = value`. */
export function settingValues(root: SyntaxNode, keys: string[]): SyntaxNode[] {
  const settings = root.descendants(
    'pair',
    'shorthand_property_identifier',
    'assignment_expression',
  );
  const wanted = settings.filter((setting) => keys.includes(keyOf(setting) ?? ''));
  return wanted.map((setting) => setting.field('value') ?? setting.field('right') ?? setting);
}

function keyOf(setting: SyntaxNode): string | undefined {
  if (setting.type === 'assignment_expression') return accessOf(setting.field('left'))?.property;
  const key = setting.field('key') ?? setting;
  return stringValue(key) ?? key.text;
}

/** The constant text in a value, and in the variables of the file that it names. */
export function stringsIn(value: SyntaxNode, root: SyntaxNode): string[] {
  const variables = value.descendants('identifier', 'shorthand_property_identifier');
  const names = new Set(variables.map(({ text }) => text));
  const declarations = root
    .descendants('variable_declarator')
    .filter((declaration) => names.has(declaration.field('name')?.text ?? ''));
  const holders = [value, ...declarations.filter((declaration) => !isRequire(declaration))];
  return holders.flatMap((node) => node.descendants('string_fragment')).map(({ text }) => text);
}

/** A helper such as `path` is named in a value, but is no part of it. */
function isRequire(declaration: SyntaxNode): boolean {
  return declaration.field('value')?.field('function')?.text === 'require';
}

/** What the file's `import` statements load. */
export function importedPaths(root: SyntaxNode): string[] {
  const imports = root.descendants('import_statement');
  return imports.flatMap((statement) => stringValue(statement.field('source')) ?? []);
}
