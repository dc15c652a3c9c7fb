# SPDX-License-Identifier: GPL-3.0-or-later
CHECK_PROGRAMS += $(BUILD)/check/recast $(BUILD)/check/find-nodes

$(BUILD)/check/recast: $(call objects,testsuite/eartrace.findings/recast.c runtime/trace/encode.c \
    runtime/trace/samples.c) $(VIEWER_OBJECTS)
$(BUILD)/check/find-nodes: $(call objects,testsuite/eartrace.findings/find-nodes.c runtime/nodes.c \
    runtime/text_file.c)
$(BUILD)/check/recast $(BUILD)/check/find-nodes:
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(VIEWER_LIBS) -o $@

bench: $(TRACE_GENERATOR)
