import { compactText, type SyntaxNode } from '../../../syntax';
import {
  INNER_ATTRIBUTE,
  isOnlyForTests,
  isTestFunction,
  outlineRust,
} from '../../../syntax/rust-outline';
import type { TestSigns } from './types';

const ASSERTION_MACRO = /^assert(_eq|_ne)?$/;

export function rustSigns(root: SyntaxNode): Partial<TestSigns> {
  const { items } = outlineRust(root);
  const declaresTests = items.some(isTestFunction);
  const isTestModule = items.some((item) => item.key === INNER_ATTRIBUTE && isOnlyForTests(item));
  const seesParent = items.some(({ key }) => key === 'use super :: *');
  const macros = root
    .descendants('macro_invocation')
    .map((node) => compactText(node.field('macro')));
  return {
    declaresTests,
    isPlainlyTests:
      isTestModule || (declaresTests && seesParent && !root.children.some(offersCode)),
    usesTestLibrary: isTestModule || macros.some((name) => ASSERTION_MACRO.test(name)),
  };
}

function offersCode(item: SyntaxNode): boolean {
  return item.type === 'impl_item' || item.children[0]?.type === 'visibility_modifier';
}
