// A scripted model behind vscode.lm. A test in the extension host replaces `respond` through the
// exports.
import * as vscode from 'vscode';

const MODEL = {
  id: 'player',
  name: 'Scripted player',
  family: 'scripted',
  version: '1',
  maxInputTokens: 50_000,
  maxOutputTokens: 1000,
  capabilities: { toolCalling: true, imageInput: true },
};

/** Mends the sample project. */
const STEPS = [
  [
    'edit_file',
    { path: 'src/cart.js', old_text: '  return sum;', new_text: '  return sum - discount;' },
  ],
  ['finish', { status: 'done', summary: 'The discount is applied now.' }],
];

function playSteps({ messages, tools, report }) {
  const results = messages
    .flatMap(({ content }) => content)
    .filter((part) => part instanceof vscode.LanguageModelToolResultPart);
  const isTrial = tools?.[0]?.name === 'get_status';
  const steps = isTrial ? [['get_status', {}]] : STEPS;
  const [name, input] = steps[Math.min(results.length, steps.length - 1)];
  report(
    tools?.some((tool) => tool.name === name)
      ? new vscode.LanguageModelToolCallPart(`call-${results.length}`, name, input)
      : new vscode.LanguageModelTextPart('Ready.'),
  );
}

export function activate(context) {
  const script = { respond: playSteps };
  context.subscriptions.push(
    vscode.lm.registerLanguageModelChatProvider('scripted', {
      provideLanguageModelChatInformation: () => [MODEL],
      provideLanguageModelChatResponse: async (_model, messages, { tools }, progress) =>
        script.respond({ messages, tools, report: (part) => progress.report(part) }),
      // One token a character, and for a whole message the constant that real providers have given.
      provideTokenCount: async (_model, text) => (typeof text === 'string' ? text.length : 3),
    }),
  );
  return script;
}
