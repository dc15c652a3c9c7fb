# SPDX-License-Identifier: GPL-3.0-or-later
# The long forms of these tests, which `make check` leaves out.
.PHONY: check-long check-address check-thread
check-long:
	@KILLS=1000 LIVES=100000 $(MAKE) check TESTS='kills.exp threads.exp'

# The runtime under GCC's sanitizers, in a build folder of its own.
check-address: SANITIZERS := address,undefined
# The C library frees memory, and so calls the runtime, after ThreadSanitizer has let go of a thread.
check-thread: SANITIZERS := thread --param=tsan-instrument-func-entry-exit=0
# AddressSanitizer calls realloc, and so these files, before it has cleared a new thread's stack.
$(call objects,$(addprefix runtime/objects/,allocators.c block_map.c objects.c)): \
    PART_FLAGS += $(ALLOCATOR_FLAGS)
WRAPPED := ear_run_hook ear_map ear_rebind exact_release pmu_drain_all
SANITIZED = BUILD=$(BUILD)/$* CFLAGS='-O1 -g -fsanitize=$(SANITIZERS)' WARNINGS=-w \
    ALLOCATOR_FLAGS=-fno-sanitize=address
check-address check-thread: check-%: all $(CHECK_PROGRAMS)
	@mkdir -p $(BUILD)/$*
	@$(CC) $(EAR_CPPFLAGS) -O2 -fPIC -fvisibility=hidden -c testsuite/eartrace.runs/sanitized.c \
	    -o $(BUILD)/$*/sanitized.o
	@$(MAKE) $(SANITIZED) $(addprefix $(BUILD)/$*/check/,pmu-describe pmu-ring)
	@$(MAKE) $(SANITIZED) \
	    LDFLAGS='$(BUILD)/$*/sanitized.o $(WRAPPED:%=-Wl,--wrap=%)' \
	    $(BUILD)/$*/lib/libeartrace-runtime.so
	@BUILD='$(abspath $(BUILD))' GCC='$(GCC)' testsuite/eartrace.runs/sanitize.sh $* $(TESTS)

tidy/testsuite/eartrace.runs/hybrid.c: EAR_CPPFLAGS += \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags-only-I mpi))
