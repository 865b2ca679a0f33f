// Twelve model-written bugs. `passing` and `failing` are cases that the bug leaves alone and breaks; the project holds
// the second only where `hasFailingTest`. The model never sees `hidden`, nor `fix`, which is the reference.

export const TASKS = [
  {
    language: 'javascript',
    module: 'range',
    subject: 'range',
    hasFailingTest: true,
    goal: 'range(from, to) in src/range.js leaves out its last number. Both ends should be included.',
    source: `exports.range = function range(from, to) {
  const numbers = [];
  for (let n = from; n < to; n++) numbers.push(n);
  return numbers;
};
`,
    fix: ['n < to', 'n <= to'],
    passing: ['range(3, 1)', '[]'],
    failing: ['range(1, 3)', '[1, 2, 3]'],
    hidden: [
      ['range(5, 5)', '[5]'],
      ['range(-2, 0)', '[-2, -1, 0]'],
    ],
  },
  {
    language: 'python',
    module: 'stats',
    subject: 'mean',
    hasFailingTest: true,
    goal: 'mean() in stats.py rounds down: mean([1, 2]) should be 1.5.',
    source: `def mean(values):
    return sum(values) // len(values)
`,
    fix: ['//', '/'],
    passing: ['mean([2, 4])', '3'],
    failing: ['mean([1, 2])', '1.5'],
    hidden: [
      ['mean([0, 0, 0, 1])', '0.25'],
      ['mean([-1, -2])', '-1.5'],
    ],
  },
  {
    language: 'go',
    module: 'clamp',
    subject: 'Clamp',
    hasFailingTest: true,
    goal: 'Clamp in clamp.go gives the wrong bound for a value above the range.',
    source: `package sample

func Clamp(value, low, high int) int {
	if value < low {
		return low
	}
	if value > high {
		return low
	}
	return value
}
`,
    fix: ['> high {\n\t\treturn low', '> high {\n\t\treturn high'],
    passing: ['Clamp(5, 0, 9)', '5'],
    failing: ['Clamp(12, 0, 9)', '9'],
    hidden: [
      ['Clamp(0, -5, -1)', '-1'],
      ['Clamp(1, 2, 4)', '2'],
    ],
  },
  {
    language: 'javascript',
    module: 'slug',
    subject: 'slug',
    hasFailingTest: false,
    goal: 'slug("a b c") gives "a-b c". Every space should become a hyphen.',
    source: `exports.slug = function slug(title) {
  return title.trim().toLowerCase().replace(' ', '-');
};
`,
    fix: ['replace(', 'replaceAll('],
    passing: ["slug('Hello World')", "'hello-world'"],
    failing: ["slug('a b c')", "'a-b-c'"],
    hidden: [["slug(' One Two Three Four ')", "'one-two-three-four'"]],
  },
  {
    language: 'python',
    module: 'years',
    subject: 'is_leap',
    hasFailingTest: false,
    goal: 'is_leap(1900) is True, but 1900 was not a leap year in the Gregorian calendar.',
    source: `def is_leap(year):
    return year % 4 == 0
`,
    fix: ['year % 4 == 0', 'year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)'],
    passing: ['is_leap(2024)', 'True'],
    failing: ['is_leap(1900)', 'False'],
    hidden: [
      ['is_leap(2100)', 'False'],
      ['is_leap(2000)', 'True'],
      ['is_leap(2023)', 'False'],
    ],
  },
  {
    language: 'go',
    module: 'largest',
    subject: 'Largest',
    hasFailingTest: false,
    goal: 'Largest returns 0 when all the numbers are negative.',
    source: `package sample

// Largest needs at least one number.
func Largest(numbers []int) int {
	best := 0
	for _, n := range numbers {
		if n > best {
			best = n
		}
	}
	return best
}
`,
    fix: ['best := 0', 'best := numbers[0]'],
    passing: ['Largest([]int{1, 7, 3})', '7'],
    failing: ['Largest([]int{-4, -2})', '-2'],
    hidden: [['Largest([]int{-5000000, -9000000})', '-5000000']],
  },
  {
    language: 'javascript',
    module: 'scores',
    subject: 'ascending',
    hasFailingTest: true,
    goal: 'ascending() in src/scores.js puts 10 before 9.',
    source: `exports.ascending = function ascending(scores) {
  return [...scores].sort();
};
`,
    fix: ['sort()', 'sort((a, b) => a - b)'],
    passing: ['ascending([3, 1, 2])', '[1, 2, 3]'],
    failing: ['ascending([10, 9])', '[9, 10]'],
    hidden: [['ascending([100, -1, 20, -3, 3])', '[-3, -1, 3, 20, 100]']],
  },
  {
    language: 'python',
    module: 'batches',
    subject: 'batches',
    hasFailingTest: true,
    goal: 'batches() in batches.py loses the last batch when it is not full.',
    source: `def batches(items, size):
    starts = range(0, len(items) - size + 1, size)
    return [items[start:start + size] for start in starts]
`,
    fix: ['len(items) - size + 1', 'len(items)'],
    passing: ['batches([1, 2, 3, 4], 2)', '[[1, 2], [3, 4]]'],
    failing: ['batches([1, 2, 3], 2)', '[[1, 2], [3]]'],
    hidden: [
      ['batches([7], 3)', '[[7]]'],
      ['batches([], 3)', '[]'],
    ],
  },
  {
    language: 'go',
    module: 'words',
    subject: 'CountWords',
    hasFailingTest: true,
    goal: 'CountWords in words.go counts too many when words are separated by more than one space.',
    source: `package sample

import "strings"

func CountWords(text string) int {
	return len(strings.Split(text, " "))
}
`,
    fix: ['Split(text, " ")', 'Fields(text)'],
    passing: ['CountWords("a b")', '2'],
    failing: ['CountWords("a  b")', '2'],
    hidden: [['CountWords("one     two   three")', '3']],
  },
  {
    language: 'javascript',
    module: 'settings',
    subject: 'retries',
    hasFailingTest: false,
    goal: 'Setting retries to 0 is ignored, and the default of 3 is used.',
    source: `exports.retries = function retries(settings) {
  return settings.retries || 3;
};
`,
    fix: ['||', '??'],
    passing: ['retries({})', '3'],
    failing: ['retries({ retries: 0 })', '0'],
    hidden: [
      ['retries({ retries: 5 })', '5'],
      ['retries({ retries: undefined })', '3'],
    ],
  },
  {
    language: 'python',
    module: 'pairs',
    subject: 'parse_pair',
    hasFailingTest: false,
    goal: 'parse_pair("url=a?b=c") raises ValueError. A value may contain "=".',
    source: `def parse_pair(line):
    key, value = line.split("=")
    return key.strip(), value.strip()
`,
    fix: ['split("=")', 'split("=", 1)'],
    passing: ['parse_pair("a = 1")', '("a", "1")'],
    failing: ['parse_pair("url=a?b=c")', '("url", "a?b=c")'],
    hidden: [['parse_pair("token = QQ==")', '("token", "QQ==")']],
  },
  {
    language: 'go',
    module: 'pages',
    subject: 'PageCount',
    hasFailingTest: false,
    goal: 'PageCount gives one page too many when the last page is exactly full.',
    source: `package sample

func PageCount(items, perPage int) int {
	return items/perPage + 1
}
`,
    fix: ['items/perPage + 1', '(items + perPage - 1) / perPage'],
    passing: ['PageCount(11, 10)', '2'],
    failing: ['PageCount(20, 10)', '2'],
    hidden: [
      ['PageCount(9, 3)', '3'],
      ['PageCount(1, 50)', '1'],
    ],
  },
];
