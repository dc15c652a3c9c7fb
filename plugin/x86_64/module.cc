/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/machine.h"

namespace ear
{

const char supported_targets[] = "64-bit x86 and a small or medium code model";

bool target_is_supported()
{
    /* TARGET_LP64 follows -m32 only after plugins have started. */
    return TARGET_64BIT && !TARGET_X32 && ix86_cmodel != CM_LARGE && ix86_cmodel != CM_LARGE_PIC;
}

/* Before glibc 2.34, dlsym is in libdl, which libgomp brings in. For a program with neither, the C
   library of that time has a dlopen and a dlsym of its own. */
const char module_code[] = R"(
	.att_syntax
__eartrace_hook:
	jmp *.Lear_module(%rip)
	int3
.Lear_idle_hook:
	endbr64
	movl $0, 8(%rsp)
	movl $.Lear_never >> 32, 12(%rsp)
.Lear_idle:
	endbr64
	ret
.Lear_unload:
	endbr64
	lea .Lear_module(%rip), %rdi
	jmp *8(%rdi)
.Lear_load:
	endbr64
	lea .Lear_static_message(%rip), %rsi
	mov $.Lear_missing_message - .Lear_static_message, %edx
	.irp needed, __tls_get_addr, __errno_location
	cmpq $0, .Lear_\needed@GOTPCREL(%rip)
	je .Lear_complain
	.endr
	.irp name, __libc_dlopen_mode, __libc_dlsym
	.weakref .Lear_\name, \name
	.endr
	mov .Lear_dlsym@GOTPCREL(%rip), %rax
	or .Lear___libc_dlsym@GOTPCREL(%rip), %rax
	jz .Lear_complain
	push %rbx
	push %rbp
	push %r12
	call *.Lear___errno_location@GOTPCREL(%rip)
	mov %rax, %rbx
	mov (%rax), %ebp
	mov .Lear___libc_dlopen_mode@GOTPCREL(%rip), %r12
	cmpq $0, .Lear_dlsym@GOTPCREL(%rip)
	je 4f
	xor %edi, %edi
	lea .Lear_open_symbol(%rip), %rsi
	call *.Lear_dlsym@GOTPCREL(%rip)
	mov %rax, %r12
4:
	.irp name, runtime_path, runtime_file
	lea .Lear_\name(%rip), %rdi
	mov $0x102, %esi # RTLD_NOW | RTLD_GLOBAL
	call *%r12
	test %rax, %rax
	jnz 1f
	.endr
	jmp 2f
1:	mov %rax, %rdi
	lea .Lear_attach_symbol(%rip), %rsi
	mov .Lear_dlsym@GOTPCREL(%rip), %rax
	test %rax, %rax
	cmovz .Lear___libc_dlsym@GOTPCREL(%rip), %rax
	call *%rax
	test %rax, %rax
	jz 2f
	lea .Lear_module(%rip), %rdi
	call *%rax
	jmp 3f
2:	cmpq $0, .Lear_dlerror@GOTPCREL(%rip)
	je 5f
	call *.Lear_dlerror@GOTPCREL(%rip)
5:	lea .Lear_missing_message(%rip), %rsi
	mov $.Lear_messages_end - .Lear_missing_message, %edx
	call .Lear_complain
3:	mov %ebp, (%rbx)
	pop %r12
	pop %rbp
	pop %rbx
	ret
.Lear_complain:
	mov __eartrace_complained@GOTPCREL(%rip), %rax
	btsl $0, (%rax)
	jc .Lear_idle
	mov $2, %edi
	mov $1, %eax # write
	syscall
	ret
)";

void write_thread_local(FILE *assembly, const std::string &symbol)
{
    fprintf(assembly, "\t.quad %s@dtpoff\n", symbol.c_str());
}

} // namespace ear
