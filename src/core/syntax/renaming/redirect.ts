import { type ImportedItem, type NamedImport, namedImportsIn } from './imports';
import { refersAlike, type Renaming, targetOf } from './references';
import { outermost, replacing, type Splice, spliced } from './splices';
import type { TestEdit } from './test-edit';

/** One statement becomes several where its names have gone to several files. Aliases stay. */
export function redirectedImports(edit: TestEdit, renaming: Renaming, words: Splice[]): Splice[] {
  const { text } = edit.before;
  const present = namedImportsIn(edit.after.root);

  function itemText({ node, name }: ImportedItem, { aliasSign }: NamedImport): string {
    const newName = renaming.names.get(name.text);
    if (!newName || newName.isParameter || importsOf(newName.text).length === 0) {
      return spliced(text, node, words);
    }
    const isFollowed = words.some(({ start }) => start === name.start);
    const needsAlias = !isFollowed && node.text === name.text;
    const renamed = needsAlias ? `${newName.text}${aliasSign}${name.text}` : newName.text;
    return spliced(text, node, outermost([replacing(name, renamed), ...words]));
  }

  function importsOf(name: string): NamedImport[] {
    return present.filter(({ items }) => items.some((item) => item.name.text === name));
  }

  function moduleText({ name }: ImportedItem, { module }: NamedImport): string {
    const asWritten = spliced(text, module, words);
    const newName = renaming.names.get(name.text)?.text ?? name.text;
    const offers = importsOf(newName).map((found) => found.module);
    if (offers.some((offer) => targetOf(offer) === targetOf(module))) return asWritten;
    const hasMoved = renaming.source.hasMoved(name.text, newName);
    const offer = offers.find((other) => hasMoved || refersAlike(edit, module, other, renaming));
    return offer?.text ?? asWritten;
  }

  return namedImportsIn(edit.before.root).flatMap((found) => {
    const byModule = new Map<string, string[]>();
    for (const item of found.items) {
      const module = moduleText(item, found);
      byModule.set(module, [...(byModule.get(module) ?? []), itemText(item, found)]);
    }
    const statements = [...byModule].map(([module, items]) =>
      spliced(text, found.statement, [
        replacing(found.module, module),
        ...replacedItems(found, items),
      ]),
    );
    const ended = statements.map((statement, index) =>
      index < statements.length - 1 && !statement.endsWith(';') ? `${statement};` : statement,
    );
    return [replacing(found.statement, ended.join(' '))];
  });
}

/** Where all of them stay together, the layout between them stays too. */
function replacedItems({ items }: NamedImport, texts: string[]): Splice[] {
  if (texts.length === items.length) {
    return items.map(({ node }, index) => replacing(node, texts[index] ?? node.text));
  }
  const starts = items.map(({ node }) => node.start);
  const ends = items.map(({ node }) => node.end);
  return [{ start: Math.min(...starts), end: Math.max(...ends), text: texts.join(', ') }];
}
