import type { Cost, ProblemInfo } from './problem-info';

/** Eviction's last candidate is the range being allocated. */
const OWN_RANGE = 32;

const SPILL_COST: Cost = {
  unit: 'spill cost',
  noun: 'Spill cost',
  saved: 'Spill cost saved (proxy)',
  better: 'Better',
  worse: 'worse',
  figures: [
    {
      key: 'total',
      name: 'Proxy',
      title: 'Spill cost (proxy)',
      suffix: 'of the spill cost (proxy)',
      help: 'Spills, reloads and copies, weighted by block frequency: a proxy, not a run time.',
    },
  ],
  byFunction: true,
  caveat: 'Spill cost is a proxy for run time. Time your program before you rely on it.',
  build: { folder: 'build-fast', type: 'Release' },
};

const NO_REGISTERS = { targets: /^(wasm|nvptx|spirv)/, cause: 'LLVM allocates no registers there' };

const common = {
  cost: SPILL_COST,
  ownLearner: 'function-es',
  optLevel: 'O2',
  siteTitle: 'Function',
  teacher: {
    name: 'Teacher',
    owner: "the teacher's",
    help: "the warm start's rule (clang does not tell its own choice)",
  },
} as const;

export const eviction: ProblemInfo = {
  ...common,
  purpose: 'chooses which live range gives up its register',
  // A function's cost is chaotic in its decisions, so minutes of compiles can place a few dozen weights and no more.
  hiddenUnits: [],
  options: {
    advisor: '-regalloc-enable-advisor',
    channel: '-regalloc-evict-interactive-channel-base',
    model: '-regalloc-model',
    others: ['-regalloc-training-log'],
  },
  decisionName: 'index_to_evict',
  unfitTargets: [NO_REGISTERS, { targets: /^amdgcn/, cause: "it has more registers than LLVM's advisor can take" }],
  embeddedModel: 'RegAllocEvictModel',
  otherModel: 'INLINER',
  actionText: (action) => (action === OWN_RANGE ? 'evict none' : `evict ${action}`),
  presets: [
    {
      title: 'Register allocation',
      help: 'Ten minutes of eviction. Best on code built at -O2.',
      settings: { problem: 'eviction', minutes: 10 },
    },
  ],
  // Stored runs still hold that policy, which its layers tell apart.
  originCaveat: ({ learner, layers }) =>
    learner === common.ownLearner && layers.join() === '40,34,1'
      ? 'The run may have gone on from the pretrained eviction policy of Whittle 0.1.0. That was trained on some 48 open-source projects, such as FFmpeg, zlib and Duktape, which are therefore not held out.'
      : undefined,
};

export const priority: ProblemInfo = {
  ...common,
  purpose: 'orders live ranges for register allocation',
  hiddenUnits: [8],
  options: {
    advisor: '-regalloc-enable-priority-advisor',
    channel: '-regalloc-priority-interactive-channel-base',
    model: '-regalloc-priority-model',
    others: ['-regalloc-priority-training-log'],
  },
  decisionName: 'priority',
  unfitTargets: [NO_REGISTERS],
  embeddedModel: 'RegAllocPriorityModel',
  actionText: (action) => `priority ${Math.round(action).toLocaleString('en-US')}`,
  importanceCounts: 'Pairs of live ranges that change order',
};
