import { compactText, stringValue, type SyntaxNode } from '../../../syntax';
import type { TestSigns } from './types';

const RUNNER = /^(pytest|unittest)\b/;
const TEST_BASE_CLASS = /TestCase\w*$/;
const ASSERTION = /\bTestCase\.(assert\w+|fail)$/;

export function pythonSigns(root: SyntaxNode): Partial<TestSigns> {
  const topLevel = root.children.map((node) => node.field('definition') ?? node);
  const declaresTests =
    topLevel.some((node) => isTestFunction(node) || isTestClass(node)) &&
    root.descendants('function_definition').some(isTestFunction);
  const isProgram = root.descendants('comparison_operator').some(isMainGuard);
  const assigned = root.descendants('assignment').map((node) => compactText(node.field('left')));
  return {
    declaresTests,
    isPlainlyTests: declaresTests && topLevel.some(importsRunner) && !isProgram,
    usesTestLibrary: root.descendants().some(importsRunner),
    patchesAssertions: assigned.some((name) => ASSERTION.test(name)),
  };
}

function isTestFunction(node: SyntaxNode): boolean {
  return node.type === 'function_definition' && compactText(node.field('name')).startsWith('test');
}

function isTestClass(node: SyntaxNode): boolean {
  if (node.type !== 'class_definition') return false;
  const bases = node.field('superclasses')?.namedChildren ?? [];
  return (
    compactText(node.field('name')).startsWith('Test') ||
    bases.some((base) => TEST_BASE_CLASS.test(compactText(base)))
  );
}

function importsRunner(node: SyntaxNode): boolean {
  if (node.type !== 'import_statement' && node.type !== 'import_from_statement') return false;
  const modules = node.fields(node.type === 'import_statement' ? 'name' : 'module_name');
  return modules.some(({ text }) => RUNNER.test(text));
}

function isMainGuard({ namedChildren: sides }: SyntaxNode): boolean {
  return (
    sides.some(({ text }) => text === '__name__') &&
    sides.some((side) => stringValue(side) === '__main__')
  );
}
