// Compresses each file at every level of zstd, checks that it comes back whole, and prints the size and a checksum.
#include <stdio.h>
#include <string.h>

#include "zstd.h"

static char plain[1 << 20], packed[2 << 20], restored[1 << 20];

int main(int argc, char **argv) {
  for (int at = 1; at < argc; at++) {
    FILE *file = fopen(argv[at], "rb");
    if (!file) return 1;
    size_t bytes = fread(plain, 1, sizeof plain, file);
    fclose(file);
    for (int level = -2; level <= 19; level++) {
      size_t size = ZSTD_compress(packed, sizeof packed, plain, bytes, level);
      if (ZSTD_isError(size)) return 2;
      if (ZSTD_decompress(restored, sizeof restored, packed, size) != bytes || memcmp(plain, restored, bytes)) return 3;
      unsigned checksum = 0;
      for (size_t index = 0; index < size; index++) checksum = checksum * 31 + (unsigned char)packed[index];
      printf("level %d: %zu of %zu bytes, %08x\n", level, size, bytes, checksum);
    }
  }
  return 0;
}
