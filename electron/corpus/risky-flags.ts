import type { Risk } from '../../shared/consent';
import { flagName, forwardsNext, SIDE_FILES, valueFollows } from './flags';

const LOADS = 'loads code into the compiler, or has it run a program';
const WRITES = 'has the compiler write or read other files';
const HIDES = 'takes more flags from a file';

const LOADING =
  /^--?(load|plugin|add-plugin|fplugin|fpass-plugin|load-pass-plugin|[a-z]+-arch-tool)$|^--offload-arch=native$/;
const WRITING = new Set([
  ...SIDE_FILES.filter((flag) => !/^-(MT|MQ|opt-record-passes|opt-record-format)$/.test(flag)),
  '-save-temps',
  '-fverify-debuginfo-preserve-export',
  '-as-secure-log-file',
  '-dump-minimization-hints',
  '--symbol-graph-dir',
  '-analyzer-dump-egraph',
  '-fixit',
  '-working-directory',
]);
// LLVM has thousands of options and gains more with each release, so they are judged by the words in their names.
const LLVM_RUNNING = /^load$|(^|-)(plugin|exec|view|assembler)(-|$)|^print-changed/;
const LLVM_WRITING =
  /(^|-)(file|filename|path|dir|directory|output|dump|dot|dotcfg|log|export|channel|summaries|write)(-|$)/;
const LLVM_TUNING = /-(limit|threshold|length|paths)$/;

/** The flags of these commands that could do more than compile a module, each once. `origin` says whose they are. */
export function risksInCommands(commands: Iterable<readonly string[]>, origin: string): Risk[] {
  const risks = new Map<string, Risk>();
  const harmless = new Set<string>();
  for (const words of commands) {
    for (let at = 0; at < words.length; at++) {
      const word = words[at];
      const isForLlvm = words[at - 1] === '-mllvm';
      if (!isForLlvm && harmless.has(word)) continue;
      const effect = isForLlvm ? (effectOfLlvmOption(word) ?? effectOf(word)) : effectOf(word);
      if (effect) {
        const shown = withValue(words, at);
        risks.set(shown.join('\0'), { origin, effect, words: shown });
      } else {
        harmless.add(word);
      }
    }
  }
  return [...risks.values()].sort((a, b) => Number(b.effect === LOADS) - Number(a.effect === LOADS));
}

/** Of commands for clang's driver, which Whittle never lets write: the flags that run code. */
export function risksInDriverCommands(commands: Iterable<readonly string[]>, origin: string): Risk[] {
  return risksInCommands(commands, origin).filter(({ effect }) => effect !== WRITES);
}

function effectOf(word: string): string | undefined {
  const [, forwarder, forwarded] = /^(-mllvm=|-Xclang=|-Wp,)(.*)/s.exec(word) ?? [];
  if (forwarder === '-mllvm=') return effectOfLlvmOption(forwarded);
  if (forwarder) return forwarded.split(',').map(effectOf).find(Boolean);
  const name = flagName(word);
  if (/^(@|--config)/.test(word)) return HIDES;
  if (LOADING.test(name) || LOADING.test(word)) return LOADS;
  return WRITING.has(name) || /^-o.*\//.test(name) ? WRITES : undefined;
}

function effectOfLlvmOption(word: string): string | undefined {
  const name = flagName(word).replace(/^-+/, '');
  if (word.startsWith('@')) return HIDES;
  if (LLVM_RUNNING.test(name)) return LOADS;
  return word.includes('/') || (LLVM_WRITING.test(name) && !LLVM_TUNING.test(name)) ? WRITES : undefined;
}

/** The flag at `at`, with any `-mllvm` or `-Xclang` that leads it, and its value. */
function withValue(words: readonly string[], at: number): string[] {
  const start = forwardsNext(words[at - 1]) ? at - 1 : at;
  const valueAt = start < at && words[at + 1] === words[start] ? at + 2 : at + 1;
  // The value of -load is the next word, whatever it looks like.
  const hasValue =
    /^--?load$/.test(words[at]) || (!words[at].startsWith('@') && valueFollows([words[at], words[valueAt]], 0));
  return words.slice(start, (hasValue ? valueAt : at) + 1);
}
