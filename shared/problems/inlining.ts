import { BYTES } from '../size-cost';
import type { ProblemInfo } from './problem-info';

export const inlining: ProblemInfo = {
  purpose: 'inlines for size',
  cost: BYTES,
  ownLearner: 'flips',
  hiddenUnits: [64, 32],
  optLevel: 'Oz',
  options: {
    advisor: '-enable-ml-inliner',
    channel: '-inliner-interactive-channel-base',
    model: '-ml-inliner-model-under-training',
    unlimited: '-ml-advisor-size-increase-threshold=8',
    vocabulary: ['-ml-inliner-ir2vec-vocab-file', '-ir2vec-vocab-path'],
    others: ['-ml-inliner-model-selector', '-inliner-interactive-include-default', '-training-log'],
  },
  decisionName: 'inlining_decision',
  embeddedModel: 'InlinerSizeModel',
  otherModel: 'RAEVICT',
  siteTitle: 'Caller',
  actionText: (action) => (action === 1 ? 'inline' : 'keep call'),
  teacher: { name: 'LLVM', owner: "LLVM's", help: "LLVM's heuristic" },
};
