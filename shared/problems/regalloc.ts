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
      help: 'Spills, reloads and copies, weighted by block frequencies that LLVM guesses unless the build has a profile. It is no run time.',
    },
  ],
  byFunction: true,
  basis: 'a proxy for run time, which rests on guessed frequencies unless the build has a profile',
  caveat:
    'Spill cost is a proxy for run time, and rests on guessed frequencies unless the build has a profile. Profile your program for real counts.',
  build: { folder: 'build-fast', type: 'Release' },
};

const INSTRUCTIONS: Cost = {
  ...SPILL_COST,
  unit: 'instructions',
  noun: 'Instructions',
  saved: 'Instructions saved',
  figures: [
    {
      key: 'total',
      name: 'Instructions',
      title: 'Instructions (estimated)',
      suffix: 'of the instructions',
      help: "Each machine block's instructions in the hot functions, times its count as LLVM derives it from the profile.",
    },
  ],
  basis: 'of the hot functions, estimated from the profile',
  caveat: 'It is tuned on this program and its profile. Fewer instructions need not be less time, so time the program.',
};

const NO_REGISTERS = { targets: /^(wasm|nvptx|spirv)/, cause: 'LLVM allocates no registers there' };

const common = {
  cost: SPILL_COST,
  ownLearner: 'function-es',
  profiled: { cost: INSTRUCTIONS, ownLearner: 'choice' },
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
