import type { ProblemName } from './run-config';

/** The class that LLVM expects of a built-in model. It also names the exported C++ files and LLVM's CMake variables. */
export const EMBEDDED_MODELS: Record<ProblemName, string> = { inlining: 'InlinerSizeModel' };
