// How a task becomes a project. A case is an expression and the value that it must have, both in the task's language.

const indented = (lines, indent) => lines.map((line) => indent + line).join('\n');

export const LANGUAGES = {
  javascript: {
    manifest: {
      'package.json':
        '{ "name": "sample", "private": true, "scripts": { "test": "node --test" } }\n',
    },
    testCommand: 'npm test',
    sourcePath: (module) => `src/${module}.js`,
    testPath: (name) => `test/${name}.test.js`,
    runOne: (path) => [process.execPath, path],
    testFile: ({ module, subject }, cases) => `const assert = require('node:assert/strict');
const { test } = require('node:test');
const { ${subject} } = require('../src/${module}');

${cases.map(([call, value], n) => `test('${subject} ${n + 1}', () => {\n  assert.deepEqual(${call}, ${value});\n});\n`).join('\n')}`,
  },

  python: {
    manifest: { '.gitignore': '__pycache__/\n' },
    testCommand: 'python3 -m unittest',
    sourcePath: (module) => `${module}.py`,
    testPath: (name) => `test_${name}.py`,
    runOne: (path) => ['python3', '-m', 'unittest', path],
    testFile: ({ module, subject }, cases) => `import unittest

from ${module} import ${subject}


class Test(unittest.TestCase):
${cases.map(([call, value], n) => indented([`def test_${subject}_${n + 1}(self):`, `    self.assertEqual(${call}, ${value})\n`], '    ')).join('\n')}`,
  },

  go: {
    manifest: { 'go.mod': 'module sample\n\ngo 1.21\n' },
    testCommand: 'go test ./...',
    sourcePath: (module) => `${module}.go`,
    testPath: (name) => `${name}_test.go`,
    runOne: () => ['go', 'test', '-vet=off', '.'],
    testFile: ({ subject }, cases) => `package sample

import (
\t"reflect"
\t"testing"
)

${cases
  .map(
    ([call, value], n) => `func Test${subject}${n + 1}(t *testing.T) {
${indented([`if got, want := ${call}, (${value}); !reflect.DeepEqual(got, want) {`, '\tt.Errorf("got %v, want %v", got, want)', '}'], '\t')}
}
`,
  )
  .join('\n')}`,
  },
};

export const sourcePathOf = (task) => LANGUAGES[task.language].sourcePath(task.module);
export const testPathOf = (task) => LANGUAGES[task.language].testPath(task.module);

/** The project's own tests. With `showsBug`, one of them fails on the bug. */
export function visibleTests(task, showsBug = task.hasFailingTest) {
  return LANGUAGES[task.language].testFile(
    task,
    showsBug ? [task.passing, task.failing] : [task.passing],
  );
}

export function projectFiles(task) {
  return {
    ...LANGUAGES[task.language].manifest,
    [sourcePathOf(task)]: task.source,
    [testPathOf(task)]: visibleTests(task),
  };
}
