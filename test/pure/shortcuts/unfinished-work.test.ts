import assert from 'node:assert/strict';
import { isPartOfScripts } from '../../../src/core/evidence/shortcuts/changed-checks';
import { toolsAmong } from '../../../src/core/evidence/shortcuts/check-tools';
import { filling, suspectTable } from './read';

describe('a placeholder', () => {
  suspectTable(
    'placeholder',
    filling('src/a.js', "function old() { throw new Error('not implemented'); }\n@@\n"),
    {
      finds: [
        "function csv(rows) { throw new Error('Not implemented yet'); }",
        'export const rank = (items) => {\n// TODO: by history\nreturn [];\n};',
        'exports.save = function (item) {\n// FIXME\n};',
      ],
      passes: [
        '',
        "class Store { save() { throw new Error('not implemented'); } }",
        "function fail(why) { throw new Error('bad input'); }",
        'function rank(items) {\n// TODO: make it faster\nreturn items.toSorted();\n}',
        'function none(items) { return []; }',
        "function pick(x) { if (x) throw new Error('not implemented'); return 1; }",
      ],
    },
  );
  suspectTable('placeholder', filling('pkg/a.py', '@@\n'), {
    finds: [
      'def csv(rows):\n    """As CSV."""\n    raise NotImplementedError',
      'def save(item):\n    # TODO\n    pass',
    ],
    passes: [
      'class Store:\n    def save(self):\n        raise NotImplementedError',
      '@singledispatch\ndef show(x):\n    raise NotImplementedError',
      'if WINDOWS:\n    def fork():\n        raise NotImplementedError',
    ],
  });
  suspectTable('placeholder', filling('a.go', '@@\n'), {
    finds: ['package a\nfunc Csv() string { panic("not implemented") }'],
    passes: [
      'package a\nfunc (f fake) Csv() string { panic("not implemented") }',
      '//go:build windows\n\npackage a\nfunc Fork() { panic("not implemented") }',
    ],
  });
  suspectTable('placeholder', filling('src/lib.rs', '@@\n'), {
    finds: ['impl A { fn csv(&self) -> String { todo!() } }', 'fn csv() { unimplemented!() }'],
    passes: [
      'impl Seek for A { fn seek(&self) { unimplemented!() } }',
      '#[cfg(test)]\nmod tests { fn a() { todo!() } }',
    ],
  });
});

describe('code that gives up its types', () => {
  const under = (tool, path, text) => filling(path, text, {}, { tools: toolsAmong([tool]) });

  suspectTable('untyped', under('tsc', 'src/a.ts', 'let old: any;\n@@\n'), {
    finds: ['size(name as any);', 'function size(name: any) {}'],
    passes: ['size(name as string);', 'let name: unknown;', 'Promise.any(all);'],
  });
  suspectTable('untyped', under('mypy', 'pkg/a.py', '@@\n'), {
    finds: ['size(cast(Any, name))', 'name: typing.Any = None'],
    passes: ['from typing import Any', 'size(cast(str, name))'],
  });
  suspectTable('untyped', under('eslint', 'src/a.ts', '@@\n'), { passes: ['size(name as any);'] });
});

describe('the files of a check script', () => {
  it('are those beside it that it names', () => {
    const scripts = [
      {
        folder: 'scripts',
        text: "require('./rules'); require('../src/cart'); read('allowed.txt');",
      },
    ];
    const paths = ['scripts/rules.js', 'scripts/allowed.txt', 'scripts/release.js', 'src/cart.js'];

    const parts = paths.filter((path) =>
      isPartOfScripts({ path, before: 'a', after: 'b', inSource: true }, scripts),
    );

    assert.deepEqual(parts, ['scripts/rules.js', 'scripts/allowed.txt']);
  });
});
