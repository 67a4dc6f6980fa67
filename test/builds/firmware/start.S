  .syntax unified
  .thumb
  .section .vectors, "a"
  .word stack_top, reset

  .text
  .global reset
  .thumb_func
reset:
  @ Turns on the floating-point unit.
  ldr r0, =0xe000ed88
  mov r1, #0xf00000
  str r1, [r0]
  b start
