/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/machine.h"

namespace ear
{

const char supported_targets[] = "little-endian LP64 AArch64 and a tiny or small code model";

bool target_is_supported()
{
    return !TARGET_ILP32 && !TARGET_BIG_END && aarch64_cmodel != AARCH64_CMODEL_LARGE;
}

/* "hint 34" is "bti c". A static program has __tls_get_addr here, but finds no dlopen. */
const char module_code[] = R"(
	.macro __eartrace_address register, name
	adrp \register, \name
	add \register, \register, :lo12:\name
	.endm
	.macro __eartrace_from_got register, name
	adrp \register, :got:\name
	ldr \register, [\register, :got_lo12:\name]
	.endm

	.balign 4
__eartrace_hook:
	adrp x17, .Lear_module
	ldr x17, [x17, :lo12:.Lear_module]
	br x17
.Lear_idle_hook:
	hint 34
	mov x17, .Lear_never
	str x17, [sp]
.Lear_idle:
	hint 34
	ret
.Lear_unload:
	hint 34
	__eartrace_address x0, .Lear_module
	ldr x17, [x0, 8]
	br x17
.Lear_load:
	hint 34
	stp x29, x30, [sp, -48]!
	mov x29, sp
	stp x19, x20, [sp, 16]
	stp x21, x22, [sp, 32]
	__eartrace_from_got x0, .Lear___errno_location
	mov x19, sp // stands in where there is no errno
	ldr w20, [x19]
	cbz x0, 4f
	blr x0
	mov x19, x0
	ldr w20, [x19]
	__eartrace_from_got x21, .Lear_dlsym
	cbz x21, 4f
	mov x0, 0
	__eartrace_address x1, .Lear_open_symbol
	blr x21
	cbz x0, 4f
	mov x22, x0
	.irp name, runtime_path, runtime_file
	__eartrace_address x0, .Lear_\name
	mov w1, 0x102 // RTLD_NOW | RTLD_GLOBAL
	blr x22
	cbnz x0, 1f
	.endr
	b 2f
1:	__eartrace_address x1, .Lear_attach_symbol
	blr x21
	cbz x0, 2f
	mov x2, x0
	__eartrace_address x0, .Lear_module
	blr x2
	b 3f
2:	__eartrace_from_got x0, .Lear_dlerror
	blr x0
	__eartrace_address x1, .Lear_missing_message
	__eartrace_address x2, .Lear_messages_end
	b 5f
4:	__eartrace_address x1, .Lear_static_message
	__eartrace_address x2, .Lear_missing_message
5:	__eartrace_from_got x0, __eartrace_complained
	ldr w8, [x0]
	cbnz w8, 3f
	mov w8, 64 // write
	str w8, [x0]
	sub x2, x2, x1
	mov x0, 2
	svc 0
3:	str w20, [x19]
	ldp x21, x22, [sp, 32]
	ldp x19, x20, [sp, 16]
	ldp x29, x30, [sp], 48
	ret
)";

/* No relocation puts a thread-local offset in data, so the word points to a function that returns
   the offset from the thread pointer. */
void write_thread_local(FILE *assembly, const std::string &symbol)
{
    fprintf(assembly, R"(	.quad 1f
	.pushsection .text.eartrace,"ax",@progbits
	.balign 4
1:	hint 34
	str x30, [sp, -16]!
	adrp x0, :tlsdesc:%1$s
	ldr x1, [x0, :tlsdesc_lo12:%1$s]
	add x0, x0, :tlsdesc_lo12:%1$s
	.tlsdesccall %1$s
	blr x1
	ldr x30, [sp], 16
	ret
	.popsection
)",
            symbol.c_str());
}

} // namespace ear
