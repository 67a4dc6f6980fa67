// Compresses made-up text at several levels, decompresses it, and fails unless it comes back the same.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t ZSTD_compress(void *to, size_t room, const void *from, size_t size, int level);
size_t ZSTD_decompress(void *to, size_t room, const void *from, size_t size);
unsigned ZSTD_isError(size_t result);

enum { SIZE = 1 << 17, WORDS = 2000, LONGEST_WORD = 12 };

static unsigned next_random(void) {
  static unsigned state = 1;
  state = state * 1664525 + 1013904223;
  return state >> 8;
}

// Some words come far more often than others, as in real text.
static void write_text(char *text) {
  static char words[WORDS][LONGEST_WORD + 1];
  for (int word = 0; word < WORDS; word++)
    for (int letter = 0, length = 2 + next_random() % (LONGEST_WORD - 1); letter < length; letter++)
      words[word][letter] = 'a' + next_random() % 26;
  for (size_t at = 0; at < SIZE;) {
    const unsigned rarest = 1 + next_random() % WORDS;
    for (const char *letter = words[next_random() % rarest]; *letter && at < SIZE; letter++) text[at++] = *letter;
    if (at < SIZE) text[at++] = ' ';
  }
}

int main(void) {
  // Between them, these levels use the fast, double-fast, greedy, lazy and optimal match finders.
  static const int levels[] = {1, 3, 5, 8, 14};
  static char text[SIZE], packed[2 * SIZE], unpacked[SIZE];
  write_text(text);
  for (size_t i = 0; i < sizeof levels / sizeof *levels; i++) {
    memset(unpacked, 0, SIZE);
    const size_t size = ZSTD_compress(packed, sizeof packed, text, SIZE, levels[i]);
    if (ZSTD_isError(size) || ZSTD_decompress(unpacked, SIZE, packed, size) != SIZE || memcmp(text, unpacked, SIZE) != 0) {
      fprintf(stderr, "The round trip failed at level %d.\n", levels[i]);
      return EXIT_FAILURE;
    }
  }
  return EXIT_SUCCESS;
}
