import { project } from '../corpus/record/project';

const VALUES = Array.from({ length: 20 }, (_, at) => `v${at}`);

/** `mix` keeps more values alive than there are registers. `look` saves registers that only its rare path needs. */
const SOURCES = {
  'hot.c': `int rare(int);
    __attribute__((noinline)) static unsigned look(unsigned a, unsigned b, unsigned c) {
      if (a % 4096 == 1) { unsigned r = rare(a); a += r * b + c; }
      if (b % 4096 == 1) { unsigned r = rare(b); b += r * a + c; }
      return a * 3 + (b ^ c);
    }
    unsigned mix(unsigned n) {
      unsigned ${VALUES.map((name, at) => `${name} = n + ${at}`).join(', ')};
      for (unsigned i = 0; i < n; i++) {
        if (i & 3) { ${VALUES.slice(0, 12)
          .map((name, at) => `${name} += ${VALUES[(at + 5) % 12]} >> ${1 + (at % 5)};`)
          .join(' ')} }
        else { ${VALUES.slice(8)
          .map((name, at) => `${name} ^= ${VALUES[(at * 7) % 20]} * i;`)
          .join(' ')} }
        v0 = look(v0, v13, i);
      }
      return ${VALUES.join(' + ')};
    }`,
  'cold.c': 'int rare(int x) { return x / 7; }',
  'main.c': `int printf(const char *, ...); int atoi(const char *); unsigned mix(unsigned);
    int main(int argc, char **argv) { if (argc < 2) return 3; printf("%u %s\\n", mix(atoi(argv[1])), argv[0]); }`,
};

export const BUILD =
  'for name in main hot cold; do cc -O2 $FLAGS -c $name.c; done; cc -fuse-ld=lld main.o hot.o cold.o -o app';

/** A recorded program whose argument is its number of rounds. */
export async function recordedProgram() {
  const made = project(SOURCES);
  await made.record(BUILD);
  return made;
}
