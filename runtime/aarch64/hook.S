/* SPDX-License-Identifier: MIT */
/* The runtime's side of a hook. plugin/aarch64/assembly.cc is the other, and sees to x16, x17, x30
   and the flags. */
	.arch_extension sve

#define PREDICATES 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#define VECTORS PREDICATES, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31

	.macro function name
	.globl \name
	.hidden \name
	.type \name, @function
	.p2align 4
\name:
	.cfi_startproc
	/* Compiled code has moved its stack pointer behind the unwinder's back, so stop here. */
	.cfi_undefined x30
	hint 34 /* bti c */
	.endm

	.macro end_function name
	ret
	.cfi_endproc
	.size \name, . - \name
	.endm

	/* x30 comes last, as the start of an ear_hook_frame. */
	.macro general_registers move
	\move x0, x1, [sp, 0]
	\move x2, x3, [sp, 16]
	\move x4, x5, [sp, 32]
	\move x6, x7, [sp, 48]
	\move x8, x9, [sp, 64]
	\move x10, x11, [sp, 80]
	\move x12, x13, [sp, 96]
	\move x14, x15, [sp, 112]
	\move x18, x30, [sp, 128]
	.endm

	.text
function ear_hook_entry
	sub sp, sp, 144
	general_registers stp
	add x0, sp, 136
	bl ear_run_hook
	general_registers ldp
	add sp, sp, 144
end_function ear_hook_entry

function ear_call_library
	stp x29, x30, [sp, -32]!
	mov x29, sp
	mrs x2, fpcr
	mrs x3, fpsr
	stp x2, x3, [x29, 16]
	mov x17, x0
	mov x0, x1
	adrp x2, ear_has_sve
	ldrb w2, [x2, :lo12:ear_has_sve]
	cbnz w2, 1f

	sub sp, sp, 32 * 16
	.irp n, VECTORS
	str q\n, [sp, \n * 16]
	.endr
	blr x17
	.irp n, VECTORS
	ldr q\n, [sp, \n * 16]
	.endr
	b 2f

	/* Three vectors' room holds the predicates and the first-fault register. */
1:	addvl sp, sp, -32
	addvl sp, sp, -3
	.irp n, VECTORS
	str z\n, [sp, \n + 3, mul vl]
	.endr
	.irp n, PREDICATES
	str p\n, [sp, \n, mul vl]
	.endr
	rdffr p0.b
	str p0, [sp, 16, mul vl]
	blr x17
	ldr p0, [sp, 16, mul vl]
	wrffr p0.b
	.irp n, PREDICATES
	ldr p\n, [sp, \n, mul vl]
	.endr
	.irp n, VECTORS
	ldr z\n, [sp, \n + 3, mul vl]
	.endr

2:	ldp x2, x3, [x29, 16]
	msr fpcr, x2
	msr fpsr, x3
	mov sp, x29
	ldp x29, x30, [sp], 32
end_function ear_call_library

function ear_enter_kernel
	mov x9, x0
	ldp x8, x0, [x9]
	ldp x1, x2, [x9, 16]
	ldp x3, x4, [x9, 32]
	mov x5, 0
	svc 0
	str x0, [x9]
end_function ear_enter_kernel

function ear_hook_memcpy
	cbz x2, 2f
1:	sub x2, x2, 1
	ldrb w3, [x1, x2]
	strb w3, [x0, x2]
	cbnz x2, 1b
2:
end_function ear_hook_memcpy

function ear_hook_memset
	cbz x2, 2f
1:	sub x2, x2, 1
	strb w1, [x0, x2]
	cbnz x2, 1b
2:
end_function ear_hook_memset

	.section .note.GNU-stack, "", @progbits
