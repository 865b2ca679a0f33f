import { hookedRunner } from '../javascript/hooked-runner';

export const tape = hookedRunner({ name: 'tape', recognises: ({ program }) => program === 'tape' });
