/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Hooks and module support for x86-64. runtime/hook_x86_64.S is the other side. */
#include "plugin/machine.h"

#include "plugin/metadata.h"

namespace ear
{

bool target_is_supported()
{
    return TARGET_LP64 && ix86_cmodel != CM_LARGE && ix86_cmodel != CM_LARGE_PIC;
}

namespace
{

/* Builds a volatile asm statement in AT&T syntax. Add its outputs before its inputs. */
class Assembly
{
  public:
    /* These return the operand as the text names it. */
    std::string output(const char *constraint, tree value)
    {
        return add(outputs, constraint, value);
    }
    std::string input(const char *constraint, tree value) { return add(inputs, constraint, value); }
    std::string scratch() { return output("=&r", make_ssa_name(word_type())); }

    /* A shared library needs a scratch register for this. */
    std::string state(size_t offset)
    {
        std::string number = std::to_string(offset);
        if (!flag_shlib)
            return "%%fs:" EAR_STATE_SYMBOL "@tpoff+" + number;
        if (state_base.empty()) {
            state_base = scratch();
            *this << "movq " EAR_STATE_SYMBOL "@gottpoff(%%rip)," + state_base;
        }
        return "%%fs:" + number + "(" + state_base + ")";
    }

    std::string word_input(tree value)
    {
        bool is_short =
            TREE_CODE(value) == INTEGER_CST && int_fits_type_p(value, integer_type_node);
        return is_short ? "$" + std::to_string(tree_to_shwi(value)) : input("r", value);
    }

    Assembly &operator<<(const std::string &instruction)
    {
        text += (text.empty() ? "" : ";") + instruction;
        return *this;
    }

    void add_to(Code &code, bool clobbers_memory = false)
    {
        vec<tree, va_gc> *clobbers = nullptr;
        if (clobbers_memory)
            vec_safe_push(clobbers, build_tree_list(NULL_TREE, string_tree("memory")));
        if (ix86_asm_dialect == ASM_INTEL)
            text = ".att_syntax noprefix;" + text + ";.intel_syntax noprefix";
        gasm *statement = gimple_build_asm_vec(text.c_str(), inputs, outputs, clobbers, nullptr);
        gimple_asm_set_volatile(statement, true);
        for (tree operand : outputs)
            SSA_NAME_DEF_STMT(TREE_VALUE(operand)) = statement;
        code.add(statement);
    }

  private:
    static tree string_tree(const char *text)
    {
        return build_string(static_cast<unsigned>(strlen(text) + 1), text);
    }

    std::string add(vec<tree, va_gc> *&operands, const char *constraint, tree value)
    {
        vec_safe_push(operands,
                      build_tree_list(build_tree_list(NULL_TREE, string_tree(constraint)), value));
        return "%" + std::to_string(count++);
    }

    std::string text, state_base;
    vec<tree, va_gc> *inputs = nullptr, *outputs = nullptr;
    int count = 0;
};

std::string move_stack(size_t down, size_t up)
{
    return "lea " + std::to_string(long(up) - long(down)) + "(%%rsp),%%rsp";
}

/* A call that the compiler cannot see, so that it costs the fast copy no register and no frame.
   The values go below the red zone. The hook's kind and operand are the bytes of the no-op that
   it returns to. "l" is any general register but the stack pointer. */
HookValues build_hook(Code &code, ear_hook hook, Operand operand, HookValues values, bool answers)
{
    constexpr size_t word_size = 8, frame = 128 + 2 * word_size;
    std::vector<tree> given;
    for (tree value : {values.first, values.second})
        if (value)
            given.push_back(value);

    Assembly assembly;
    std::vector<std::string> results, pushed;
    for (tree *value : {&values.first, &values.second})
        if (answers && *value)
            results.push_back(assembly.output("=l", *value = make_ssa_name(word_type())));
    for (tree value : given)
        pushed.insert(pushed.begin(), assembly.input("l", value));

    assembly << move_stack(frame, word_size * pushed.size());
    for (const std::string &value : pushed)
        assembly << "push " + value;
    assembly << "call __eartrace_hook"
             << ".long " + std::to_string(0x841f0fu | unsigned(hook) << 24) + "," +
                    (operand.label ? std::string(operand.label) + "-.+" : "") +
                    std::to_string(operand.offset);
    for (const std::string &result : results)
        assembly << "pop " + result;
    assembly << move_stack(word_size * results.size(), frame);
    assembly.add_to(code, true);
    return values;
}

} // namespace

void add_hook(Code &code, ear_hook hook, Operand operand, HookValues values)
{
    build_hook(code, hook, operand, values, false);
}

HookValues add_answering_hook(Code &code, ear_hook hook, Operand operand, HookValues values)
{
    return build_hook(code, hook, operand, values, true);
}

tree load_state(Code &code, size_t offset)
{
    Assembly assembly;
    tree value = make_ssa_name(word_type());
    std::string target = assembly.output("=r", value), source = assembly.state(offset);
    (assembly << "movq " + source + "," + target).add_to(code);
    return value;
}

void store_state(Code &code, size_t offset, tree value)
{
    Assembly assembly;
    std::string target = assembly.state(offset), source = assembly.word_input(value);
    (assembly << "movq " + source + "," + target).add_to(code);
}

void end_unit(Code &code)
{
    Assembly assembly;
    std::string token = assembly.scratch(), unit = assembly.state(offsetof(ear_state, unit));
    assembly << "movq " + assembly.state(offsetof(ear_state, resting_unit)) + "," + token
             << "movq " + token + "," + unit;
    assembly.add_to(code);
}

static void branch_on_flag(Code &code, const char *flag, const char *instruction, tree value,
                           size_t offset)
{
    Assembly assembly;
    tree is_set = make_ssa_name(boolean_type_node);
    assembly.output(flag, is_set);
    std::string target = assembly.state(offset), source = assembly.word_input(value);
    (assembly << instruction + source + "," + target).add_to(code);
    code.branch_if(NE_EXPR, is_set, boolean_false_node);
}

void branch_if_in_unit(Code &code)
{
    branch_on_flag(code, "=@ccne", "cmpq ", word(0), offsetof(ear_state, unit));
}

void subtract_and_branch_if_negative(Code &code, size_t offset, tree amount)
{
    branch_on_flag(code, "=@ccs", "subq ", amount, offset);
}

std::optional<Access> target_builtin_access(gcall *call)
{
    std::string name = IDENTIFIER_POINTER(DECL_NAME(gimple_call_fndecl(call)));
    auto is = [&](const char *family) {
        return name.rfind(std::string("__builtin_ia32_") + family, 0) == 0;
    };
    auto argument = [&](unsigned index) { return gimple_call_arg(call, index); };
    unsigned count = gimple_call_num_args(call);
    tree result = gimple_call_return_type(call);

    if (is("gather") && !is("gatherpf") && count == 5)
        return lanes_access(false, result, argument(1), argument(3), argument(2), argument(4));
    if (is("scatter") && !is("scatterpf") && count == 5)
        return lanes_access(true, TREE_TYPE(argument(3)), argument(0), argument(1), argument(2),
                            argument(4));
    if (count == 0 || !POINTER_TYPE_P(TREE_TYPE(argument(0))))
        return std::nullopt;

    bool whole_vector = name.find("ss_") == std::string::npos &&
                        name.find("sd_") == std::string::npos &&
                        name.find("sh_") == std::string::npos;
    if (is("maskload") && count == 2)
        return lanes_access(false, result, argument(0), argument(1));
    if (is("maskstore") && count == 3)
        return lanes_access(true, TREE_TYPE(argument(2)), argument(0), argument(1));
    if (is("load") && count == 3 && whole_vector)
        return lanes_access(false, result, argument(0), argument(2));
    if (is("store") && count == 3 && whole_vector)
        return lanes_access(true, TREE_TYPE(argument(1)), argument(0), argument(2));
    if ((is("loadu") || is("loaddqu") || is("lddqu") || is("movntdqa")) && count == 1)
        return pointer_access(argument(0), int_size_in_bytes(result), EAR_SITE_VECTOR);
    if ((is("storeu") || is("storedqu") || is("movnt")) && count == 2)
        return pointer_access(argument(0), int_size_in_bytes(TREE_TYPE(argument(1))),
                              EAR_SITE_VECTOR | EAR_SITE_STORE |
                                  (is("movnt") ? EAR_SITE_NO_PROBE : 0));
    return std::nullopt;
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
