/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "plugin/module.h"

#include "plugin/machine.h"

namespace ear
{

static_assert(offsetof(ear_module, detach) == 8 && offsetof(ear_module, units) == 16 &&
                  offsetof(ear_module, omp_get_thread_num) == 32 &&
                  offsetof(ear_module, state_base) == 48,
              "before_code lays out an ear_module");

/* glibc's threads lie a multiple of this apart. */
constexpr size_t page = 4096, idle_states = 64;
static_assert(sizeof(ear_state) <= page, "an idle state lies in a page of its own");

static const char own_state[] = R"(
	.weak __eartrace_state
	.hidden __eartrace_state
	.section .tbss.__eartrace,"awTG",@nobits,__eartrace_state,comdat
	.balign 8
	.type __eartrace_state, @object
	.size __eartrace_state, .Lear_state_size
__eartrace_state:
	.zero .Lear_state_size
)";

/* Our references to libraries are weak, so that nothing is added to the link line; the file's own
   stay strong. __tls_get_addr exists only where there is a dynamic loader. dlopen is looked up,
   since naming it makes a static link warn. */
static const char before_code[] = R"(
	.irp name, dlsym, dlerror, __errno_location, __tls_get_addr, omp_get_thread_num
	.weakref .Lear_\name, \name
	.endr
	.weak __eartrace_module, __eartrace_hook, __eartrace_complained
	.hidden __eartrace_module, __eartrace_hook

	.section .bss.__eartrace,"awG",@nobits,__eartrace_hook,comdat
	.balign 8
.Lear_idle_states:
	.zero .Lear_idle_states_size

	.section .data.__eartrace,"awG",@progbits,__eartrace_hook,comdat
	.balign 8
__eartrace_module:
.Lear_module:
	.quad .Lear_idle_hook, .Lear_idle, .Lear_units, .Lear_units_end, .Lear_omp_get_thread_num
	.quad .Lear_idle_state_mask, .Lear_idle_states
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

/* The driver keeps the linker's options to itself, but lists them here, each in quotes. */
static bool has_driver_option(const std::string &option)
{
    const char *options = getenv("COLLECT_GCC_OPTIONS");
    return options && strstr(options, ("'" + option + "'").c_str());
}

bool has_own_state()
{
    static bool is_linked_as_library = has_driver_option("-shared");
    return !flag_shlib && !is_linked_as_library;
}

bool is_linked_without_library()
{
    return !has_driver_option("-shared") &&
           (has_driver_option("-nostdlib") ||
            (has_driver_option("-nostartfiles") && has_driver_option("-static")));
}

void write_module_support(FILE *assembly, const std::string &runtime_path,
                          const char *units_section)
{
    fprintf(assembly, "\t.hidden __start_%s, __stop_%s\n", units_section, units_section);
    fprintf(assembly, "\t.set .Lear_units, __start_%s\n\t.set .Lear_units_end, __stop_%s\n",
            units_section, units_section);
    for (auto [name, value] : {std::pair<const char *, uint64_t>{"state_size", sizeof(ear_state)},
                               {"idle_states_size", idle_states * page},
                               {"idle_state_mask", (idle_states - 1) * page},
                               {"never", EAR_NEVER}})
        fprintf(assembly, "\t.set .Lear_%s, %#" PRIx64 "\n", name, value);
    for (const char *part :
         {has_own_state() ? own_state : "", before_code, module_code, after_code})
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
                           "link it without -static, and with -ldl on a glibc before 2.34\n");
    text("missing_message", "eartrace: not tracing: cannot load " + runtime_path +
                                "; put its folder in LD_LIBRARY_PATH\n");
    text("messages_end", "");
}

} // namespace ear
