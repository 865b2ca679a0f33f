export * from './attachments';
export * from './commands';
export * from './live';
export * from './messages';
export * from './requests';
export * from './views';
