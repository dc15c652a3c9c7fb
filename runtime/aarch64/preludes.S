/* SPDX-License-Identifier: MIT */
/* The stand-ins of runtime/preludes.h. None of these functions takes a floating-point argument. */
#include "runtime/preludes.h"

	.macro stand_in function, prelude
	.globl ear_stand_in_\function
	.hidden ear_stand_in_\function
	.type ear_stand_in_\function, %function
	.p2align 2
ear_stand_in_\function:
	.cfi_startproc
	hint 34 /* bti c */
	stp x29, x30, [sp, -80]!
	.cfi_def_cfa_offset 80
	.cfi_offset x29, -80
	.cfi_offset x30, -72
	mov x29, sp
	stp x0, x1, [sp, 16]
	stp x2, x3, [sp, 32]
	stp x4, x5, [sp, 48]
	stp x6, x7, [sp, 64]
	bl \prelude
	ldp x0, x1, [sp, 16]
	ldp x2, x3, [sp, 32]
	ldp x4, x5, [sp, 48]
	ldp x6, x7, [sp, 64]
	ldp x29, x30, [sp], 80
	.cfi_def_cfa_offset 0
	.cfi_restore x29
	.cfi_restore x30
	b \function
	.cfi_endproc
	.size ear_stand_in_\function, . - ear_stand_in_\function
	.endm

#define STAND_IN(function, prelude) stand_in function, prelude;

	.text
	EAR_PRELUDES(STAND_IN)

	.section .note.GNU-stack, "", %progbits
