/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/machine.h"

#include "plugin/metadata.h"

namespace ear
{

bool target_is_supported()
{
    return TARGET_LP64 && ix86_cmodel != CM_LARGE && ix86_cmodel != CM_LARGE_PIC;
}

static_assert(offsetof(ear_module, detach) == 8 && offsetof(ear_module, units) == 16 &&
                  offsetof(ear_module, omp_get_thread_num) == 32,
              "module_support lays out an ear_module");

/* Our references to libraries are weak, so that nothing is added to the link line; the file's own
   stay strong. __tls_get_addr exists
   only where there is a dynamic loader. dlopen is looked up,
   since naming it makes a static link warn. */
static const char module_support[] = R"(
	.irp name, dlsym, dlerror, __errno_location, __tls_get_addr, omp_get_thread_num
	.weakref .Lear_\name, \name
	.endr
	.weak __eartrace_state, __eartrace_hook, __eartrace_complained
	.hidden __eartrace_hook

	.section .tdata.__eartrace,"awTG",@progbits,__eartrace_hook,comdat
	.balign 8
	.type __eartrace_state, @object
	.size __eartrace_state, .Lear_state_size
__eartrace_state:
	.zero .Lear_fresh_offset
	.quad .Lear_no_fresh_block
	.zero .Lear_state_size - .Lear_fresh_offset - 8

	.section .data.__eartrace,"awG",@progbits,__eartrace_hook,comdat
	.balign 8
.Lear_module:
	.quad .Lear_idle_hook, .Lear_idle, .Lear_units, .Lear_units_end, .Lear_omp_get_thread_num
	.type __eartrace_complained, @object
	.size __eartrace_complained, 4
__eartrace_complained:
	.long 0

	.section .init_array.00099,"awG",@init_array,__eartrace_hook,comdat
	.balign 8
	.quad .Lear_load
	.section .fini_array.00099,"awG",@fini_array,__eartrace_hook,comdat
	.balign 8
	.quad .Lear_unload

	.section .text.__eartrace,"axG",@progbits,__eartrace_hook,comdat
	.type __eartrace_hook, @function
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
	.irp needed, __tls_get_addr, __errno_location, dlsym
	cmpq $0, .Lear_\needed@GOTPCREL(%rip)
	je .Lear_complain
	.endr
	push %rbx
	push %rbp
	push %r12
	call *.Lear___errno_location@GOTPCREL(%rip)
	mov %rax, %rbx
	mov (%rax), %ebp
	xor %edi, %edi
	lea .Lear_open_symbol(%rip), %rsi
	call *.Lear_dlsym@GOTPCREL(%rip)
	mov %rax, %r12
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
	call *.Lear_dlsym@GOTPCREL(%rip)
	test %rax, %rax
	jz 2f
	lea .Lear_module(%rip), %rdi
	mov __eartrace_state@gottpoff(%rip), %rsi
	call *%rax
	jmp 3f
2:	call *.Lear_dlerror@GOTPCREL(%rip)
	lea .Lear_missing_message(%rip), %rsi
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
	.size __eartrace_hook, . - __eartrace_hook

	.section .rodata.__eartrace,"aG",@progbits,__eartrace_hook,comdat
)";

void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section)
{
    fprintf(assembly, "\t.att_syntax\n\t.hidden __start_%s, __stop_%s\n", units_section,
            units_section);
    fprintf(assembly, "\t.set .Lear_units, __start_%s\n\t.set .Lear_units_end, __stop_%s\n",
            units_section, units_section);
    for (auto [name, value] : {std::pair<const char *, uint64_t>{"state_size", sizeof(ear_state)},
                               {"fresh_offset", offsetof(ear_state, fresh_block)},
                               {"no_fresh_block", EAR_NO_FRESH_BLOCK},
                               {"never", EAR_NEVER}})
        fprintf(assembly, "\t.set .Lear_%s, %#" PRIx64 "\n", name, value);
    fputs(module_support, assembly);

    auto text = [&](const char *label, const std::string &bytes) {
        fprintf(assembly, ".Lear_%s:\n", label);
        write_bytes(assembly, bytes);
    };
    text("runtime_path", runtime_path + '\0');
    text("runtime_file", std::string(EAR_RUNTIME_FILE) + '\0');
    text("open_symbol", std::string("dlopen") + '\0');
    text("attach_symbol", std::string(EAR_ATTACH_SYMBOL) + '\0');
    text("static_message", "eartrace: not tracing: this program cannot load the runtime; "
                           "link it without -static\n");
    text("missing_message", "eartrace: not tracing: cannot load " + runtime_path +
                                "; put its folder in LD_LIBRARY_PATH\n");
    text("messages_end", "");
}

} // namespace ear
