static unsigned fold(unsigned sum, char letter) { return (sum + (unsigned char)letter) % 251; }

unsigned checksum(const char *text) {
  unsigned sum = 0;
  while (*text) sum = fold(sum, *text++);
  return fold(sum, '\n');
}
