export { call, type CallOptions, isCancellation, subscribe } from './client';
export { type CallState, type Task, useCall, useEvent, useTask } from './hooks';
export { saveFile } from './save-file';
export { isDesktop } from './transport';
