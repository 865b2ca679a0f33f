import './no-eval';
import '@vscode/codicons/dist/codicon.css';
import './styles/index.css';
import { render } from 'preact';
import { App } from './app';

render(<App />, document.body);
