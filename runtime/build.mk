# SPDX-License-Identifier: GPL-3.0-or-later
# Hooks run between two instructions of the program, and save only its general registers. So the
# code that they reach uses no others, and calls no library but through ear_call_library.
HOOK_SOURCES := $(addprefix runtime/,hooks.c thread.c regions.c teams.c memory.c table.c queue.c \
    definitions.c signals.c objects/block_map.c objects/objects.c objects/modules.c objects/locals.c \
    objects/named_blocks.c objects/owners.c objects/pointers.c counters/meters.c counters/reading.c \
    probe/engine.c probe/glimpse.c probe/schedule.c probe/timer.c pmu/engine.c exact/hooks.c)
RUNTIME_SOURCES := $(call for_machine,$(wildcard runtime/*.c runtime/*/*.[cS]))
RUNTIME_FLAGS := -fPIC -fvisibility=hidden -ftls-model=initial-exec -fplt -fno-builtin-malloc

HOOK_FLAGS_x86_64 := -minline-all-stringops
HOOK_FLAGS_aarch64 := -include runtime/aarch64/hook_strings.h

$(call objects,$(RUNTIME_SOURCES)): PART_FLAGS = $(RUNTIME_FLAGS)
$(call objects,$(HOOK_SOURCES)): PART_FLAGS = $(RUNTIME_FLAGS) -mgeneral-regs-only \
    $(HOOK_FLAGS_$(MACHINE)) -fno-tree-loop-distribute-patterns

$(BUILD)/obj/runtime/trace/encode.o $(BUILD)/obj/runtime/exact/reuse.o: PART_FLAGS += -O3

# The exact engine's loops again, for the processors that can run them so. GCC's own vector code
# only slows them.
ifeq ($(MACHINE),x86_64)
EXACT_LOOPS := $(BUILD)/obj/runtime/exact/run-avx2.o
$(EXACT_LOOPS): PART_FLAGS = $(RUNTIME_FLAGS) -mavx2 -mbmi -mbmi2 -fno-tree-vectorize -mno-stv
$(EXACT_LOOPS): runtime/exact/run.c
	$(COMPILE_C)
endif

$(BUILD)/obj/%.o: %.S runtime/preludes.h
	@mkdir -p $(@D)
	$(CC) $(EAR_CPPFLAGS) $(CPPFLAGS) -c $< -o $@

# The library joins the program's global scope, so zstd is linked in and hidden where there is an
# archive of it that a shared library can take.
ZSTD_ARCHIVE := -l:libzstd.a
RUNTIME_LIBS = $(or $(call if_links,ZSTD_compressCCtx ZSTD_decompressDCtx,$(ZSTD_ARCHIVE)),-lzstd) \
    -pthread -ldl
RUNTIME_LINK_FLAGS = -shared -Wl,-soname,$(@F),-z,now,-z,defs,-z,nodelete \
    -Wl,--exclude-libs,ALL,--gc-sections
$(BUILD)/lib/libeartrace-runtime.so: $(call objects,$(RUNTIME_SOURCES)) $(EXACT_LOOPS)
	$(call link,$(RUNTIME_LINK_FLAGS) $(RUNTIME_LIBS))

PLUGIN_FILES += $(BUILD)/lib/libeartrace-runtime.so
