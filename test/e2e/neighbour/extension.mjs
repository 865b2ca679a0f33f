// Plays two other extensions: one that lists the project's tests, and an agent that calls our tool.
import { Buffer } from 'node:buffer';
import * as vscode from 'vscode';

let controller;
let call;

function reportFailure() {
  const shop = vscode.workspace.workspaceFolders.find(({ name }) => name === 'shop');
  const uri = vscode.Uri.joinPath(shop.uri, 'test/cart.test.js');
  controller = vscode.tests.createTestController('neighbour', 'Neighbour');
  const [passing, failing] = ['sums', '$(beaker) discounts'].map((label, index) => {
    const item = controller.createTestItem(label, label, uri);
    item.range = new vscode.Range(3 + index, 0, 3 + index, 0);
    controller.items.add(item);
    return item;
  });
  const message = vscode.TestMessage.diff('\u001b[31mThe totals differ\u001b[0m', '6', '10');
  message.location = new vscode.Location(uri, failing.range);

  const run = controller.createTestRun(new vscode.TestRunRequest());
  run.passed(passing);
  run.failed(failing, message);
  run.end();
}

/** What the agent gets back goes into answer.txt, in the first folder. */
async function callTool() {
  const input = JSON.parse(await vscode.window.showInputBox({ title: 'Input of the tool' }));
  call = new vscode.CancellationTokenSource();
  const answer = await vscode.lm.invokeTool('proofloop_check', { input }, call.token).then(
    ({ content }) => content[0].value,
    (error) => `Error: ${error.message}`,
  );
  const file = vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, 'answer.txt');
  await vscode.workspace.fs.writeFile(file, Buffer.from(answer));
}

export function activate(context) {
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    registerCommand('neighbour.fail', reportFailure),
    registerCommand('neighbour.forget', () => controller.dispose()),
    registerCommand('neighbour.call', callTool),
    registerCommand('neighbour.cancel', () => call.cancel()),
  );
}
