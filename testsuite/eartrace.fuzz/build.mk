# SPDX-License-Identifier: GPL-3.0-or-later
# The readers under clang's sanitizers and libFuzzer, in a build folder of their own. fuzz.exp makes
# a quick seeded run; FUZZ_SECONDS=600 make check TESTS=fuzz.exp makes a long one.
# An empty list's items are NULL, and the check of pointer overflow rejects even NULL + 0.
FUZZ_FLAGS := -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
    -fno-sanitize=pointer-overflow -fno-sanitize-recover=all

.PHONY: fuzzer
fuzzer:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang CFLAGS='$(FUZZ_FLAGS)' PART_FLAGS= WARNINGS=-w \
	    $(BUILD)/fuzz/target

# Not position-independent: on recent kernels it could be placed where the sanitizer's heap goes.
$(BUILD)/target: $(call objects,testsuite/eartrace.fuzz/target.c) $(VIEWER_OBJECTS) \
    $(IMPORT_OBJECTS) $(COMMAND_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -no-pie $^ $(VIEWER_LIBS) -o $@
