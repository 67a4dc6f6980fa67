// Every option that a plan may hold. Each steers or turns off a pass that clang runs anyway, so none changes what a program
// does or its ABI. Passes that LLVM leaves off as unproven (IPRA, GVN sinking and hoisting, the outliners) are not here.

export interface PlanOption {
  word: string;
  /** `optimizer` and `codegen` options are LLVM's. Under LTO, only the first kind reaches the compiles as well as the link. */
  stage: 'optimizer' | 'codegen' | 'import' | 'linker' | 'pipeline';
  /** It shrinks most programs, so a search tries all such options together first. */
  usual?: boolean;
  /** The share of a module that it saves on average, counting a loss as nothing, in thousandths. */
  promise: number;
}

/** Without it, the inliner gives up on a dear call before it reads the callee's attributes. Every tuned command has it. */
export const FULL_COST = '-inline-cost-full';

const list = (stage: PlanOption['stage'], usual: boolean, promises: Record<string, number>): PlanOption[] =>
  Object.entries(promises).map(([word, promise]) => ({ word, stage, usual, promise }));

export const OPTIONS: readonly PlanOption[] = [
  ...list('optimizer', true, {
    '-enable-pre=false': 4,
    '-sink-common-insts': 5,
    '-opt-disable=licm': 3,
    '-opt-disable=slp-vectorizer': 3,
  }),
  ...list('optimizer', false, {
    '-enable-load-pre=false': 2,
    '-simplifycfg-hoist-common=false': 2,
    '-simplifycfg-sink-common=false': 1,
    '-simplifycfg-branch-fold-threshold=0': 1,
    '-two-entry-phi-node-folding-threshold=0': 1,
    '-jump-threading-threshold=0': 1.5,
    '-hoist-common-insts': 0.5,
    '-instcombine-code-sinking=false': 0.5,
    '-opt-disable=gvn': 2,
    '-opt-disable=indvars': 2,
    '-opt-disable=correlated-propagation': 0.5,
    '-opt-disable=loop-rotate': 0.5,
    '-opt-disable=reassociate': 0.5,
    '-opt-disable=argpromotion': 0.5,
    '-opt-disable=memcpyopt': 0.3,
  }),
  ...list('codegen', true, {
    '-apply-ext-tsp-for-size': 10,
    '-disable-machine-licm': 5,
    '-disable-x86-lea-opt': 3,
    '-disable-lsr': 4,
    '-disable-phi-elim-edge-splitting': 3,
    '-aggressive-machine-cse': 2,
    '-optsize-jump-table-density=80': 5,
    '-tail-merge-size=1': 0.3,
    '-split-spill-mode=size': 0.3,
  }),
  ...list('codegen', false, {
    '-min-jump-table-entries=20': 2,
    '-disable-block-placement': 1.5,
    '-disable-machine-sink': 2,
    '-machine-sink-split=false': 0.5,
    '-regalloc-csr-first-time-cost=100000': 1.5,
    '-pre-RA-sched=list-burr': 1,
    '-misched-prera-direction=bidirectional': 1,
    '-enable-shrink-wrap=false': 0.7,
    '-x86-br-merging-base-cost=-1': 0.5,
    '-x86-cmov-converter=false': 0.3,
    '-phi-elim-split-all-critical-edges': 0.5,
    '-combiner-store-merging=false': 0.3,
    '-join-splitedges': 0.3,
    '-no-x86-call-frame-opt': 0.3,
  }),
  ...list('import', false, { '-import-instr-limit=10': 2, '-import-instr-limit=500': 2 }),
  // lld then stores a string that ends another only once.
  ...list('linker', true, { '-O2': 3 }),
  ...list('pipeline', false, {
    '--lto-newpm-passes=default<Oz>,lto<Oz>': 8,
    '--lto-newpm-passes=lto<Oz>,default<Oz>': 6,
    '--lto-newpm-passes=lto<Oz>': 4,
    '--lto-newpm-passes=thinlto<Oz>': 6,
    '--lto-newpm-passes=thinlto<Oz>,thinlto<Oz>': 4,
  }),
];

const BY_WORD = new Map(OPTIONS.map((option) => [option.word, option]));

export function optionNamed(word: string): PlanOption | undefined {
  return BY_WORD.get(word);
}

export function isPlanOption(word: string): boolean {
  return word === FULL_COST || BY_WORD.has(word);
}

/** Two options with the same setting are values of it, and exclude each other. `-opt-disable` adds to a list. */
export function settingOf(word: string): string {
  return word.startsWith('-opt-disable=') ? word : word.split('=')[0];
}
