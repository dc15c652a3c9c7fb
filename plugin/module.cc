/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/module.h"

#include "plugin/machine.h"

namespace ear
{

static_assert(offsetof(ear_module, detach) == 8 && offsetof(ear_module, units) == 16 &&
                  offsetof(ear_module, omp_get_thread_num) == 32,
              "before_code lays out an ear_module");

/* Our references to libraries are weak, so that nothing is added to the link line; the file's own
   stay strong. __tls_get_addr exists
   only where there is a dynamic loader. dlopen is looked up,
   since naming it makes a static link warn. */
static const char before_code[] = R"(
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
)";

static const char after_code[] = R"(
	.size __eartrace_hook, . - __eartrace_hook

	.section .rodata.__eartrace,"aG",@progbits,__eartrace_hook,comdat
)";

void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section)
{
    fprintf(assembly, "\t.hidden __start_%s, __stop_%s\n", units_section, units_section);
    fprintf(assembly, "\t.set .Lear_units, __start_%s\n\t.set .Lear_units_end, __stop_%s\n",
            units_section, units_section);
    for (auto [name, value] : {std::pair<const char *, uint64_t>{"state_size", sizeof(ear_state)},
                               {"fresh_offset", offsetof(ear_state, fresh_block)},
                               {"no_fresh_block", EAR_NO_FRESH_BLOCK},
                               {"never", EAR_NEVER}})
        fprintf(assembly, "\t.set .Lear_%s, %#" PRIx64 "\n", name, value);
    for (const char *part : {before_code, module_code, after_code})
        fputs(part, assembly);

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
