// Compresses a text with bzip2's library and back again, and reports over semihosting.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include "bzlib.h"

#ifndef _NANO_FORMATTED_IO
#error These are not the headers of newlib-nano.
#endif
#ifdef WITH_GCC
_Static_assert(_Generic((int32_t)0, long: 1, default: 0), "arm-none-eabi-gcc's int32_t is long");
#endif
enum verdict { SAME, DIFFERENT };
_Static_assert(sizeof(enum verdict) == 1, "arm-none-eabi-gcc has short enums");

extern char data_start[], data_end[], data_image[];
void initialise_monitor_handles(void);

static char text[20000], packed[20000], again[20000];

void bz_internal_error(int code) { _exit(code); }

static enum verdict round_trip(unsigned *bytes) {
  unsigned length = sizeof again;
  for (unsigned at = 0; at < sizeof text; at++) text[at] = 'a' + at * at % 23;
  if (BZ2_bzBuffToBuffCompress(packed, bytes, text, sizeof text, 1, 0, 0) != BZ_OK) return DIFFERENT;
  if (BZ2_bzBuffToBuffDecompress(again, &length, packed, *bytes, 1, 0) != BZ_OK) return DIFFERENT;
  return memcmp(text, again, sizeof text) ? DIFFERENT : SAME;
}

void start(void) {
  memcpy(data_start, data_image, data_end - data_start);
  initialise_monitor_handles();
  unsigned bytes = sizeof packed;
  enum verdict verdict = round_trip(&bytes);
  printf("%u bytes\n", bytes);
  _exit(verdict);
}
