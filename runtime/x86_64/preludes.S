/* SPDX-License-Identifier: MIT */
/* The stand-ins of runtime/preludes.h. None of these functions takes a floating-point argument. */
#include <cet.h>

#include "runtime/preludes.h"

	.macro stand_in function, prelude
	.globl ear_stand_in_\function
	.hidden ear_stand_in_\function
	.type ear_stand_in_\function, @function
ear_stand_in_\function:
	.cfi_startproc
	_CET_ENDBR
	.irp register, rax, rdi, rsi, rdx, rcx, r8, r9
	push %\register
	.cfi_adjust_cfa_offset 8
	.endr
	call \prelude
	.irp register, r9, r8, rcx, rdx, rsi, rdi, rax
	pop %\register
	.cfi_adjust_cfa_offset -8
	.endr
	jmp \function@PLT
	.cfi_endproc
	.size ear_stand_in_\function, . - ear_stand_in_\function
	.endm

#define STAND_IN(function, prelude) stand_in function, prelude;

	.text
	EAR_PRELUDES(STAND_IN)

	.section .note.GNU-stack, "", @progbits
