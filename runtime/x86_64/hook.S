/* SPDX-License-Identifier: MIT */
/* The runtime's side of a hook. plugin/x86_64/assembly.cc is the other. */
#include <cet.h>

#define SAVED rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbx
#define RESTORED rbx, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax
/* x87, SSE, AVX and AVX-512. Libraries leave the rest alone. */
#define XSAVE_COMPONENTS 0xe7

	.text
	.globl ear_hook_entry, ear_call_library
	.hidden ear_hook_entry, ear_call_library

	.type ear_hook_entry, @function
	.p2align 4
ear_hook_entry:
	.cfi_startproc
	/* The caller has moved its stack pointer behind the unwinder's back, so stop here. */
	.cfi_undefined rip
	_CET_ENDBR
	.irp register, SAVED
	push %\register
	.endr
	mov %rsp, %rbx
	lea 80(%rsp), %rdi
	and $-16, %rsp
	call ear_run_hook
	mov %rbx, %rsp
	.irp register, RESTORED
	pop %\register
	.endr
	ret
	.cfi_endproc
	.size ear_hook_entry, . - ear_hook_entry

	.type ear_call_library, @function
ear_call_library:
	.cfi_startproc
	.cfi_undefined rip
	push %rbp
	mov %rsp, %rbp
	mov %rdi, %r8
	mov %rsi, %rdi
	mov ear_xsave_size(%rip), %ecx
	test %ecx, %ecx
	jz 1f
	sub %rcx, %rsp
	and $-64, %rsp
	.irp offset, 512, 520, 528, 536, 544, 552, 560, 568
	movq $0, \offset(%rsp)
	.endr
	mov $XSAVE_COMPONENTS, %eax
	xor %edx, %edx
	xsave64 (%rsp)
	call *%r8
	mov $XSAVE_COMPONENTS, %eax
	xor %edx, %edx
	xrstor64 (%rsp)
	leave
	ret
1:	sub $512, %rsp
	fxsave64 (%rsp)
	call *%r8
	fxrstor64 (%rsp)
	leave
	ret
	.cfi_endproc
	.size ear_call_library, . - ear_call_library

	.section .note.GNU-stack, "", @progbits
