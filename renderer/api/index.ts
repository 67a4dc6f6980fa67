export { call, type CallOptions, LOST, subscribe, useIsLost } from './client';
export { takeCutShort } from './cut-short';
export { type CallState, queryClient, useCall } from './queries';
export { saveFile } from './save-file';
export { type CallTask, createTask, type TaskHook, useTask } from './tasks';
export { isDesktop } from './transport';
