/* Arm's MPS2 board with a Cortex-M4, as QEMU has it. */
MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 4M
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 4M
}
INCLUDE sections.ld
