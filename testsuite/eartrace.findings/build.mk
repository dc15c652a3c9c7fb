# SPDX-License-Identifier: GPL-3.0-or-later
CHECK_PROGRAMS += $(BUILD)/check/recast $(BUILD)/check/find-nodes

$(BUILD)/check/recast: $(call objects,testsuite/eartrace.findings/recast.c) $(VIEWER_OBJECTS)
$(BUILD)/check/find-nodes: $(call objects,testsuite/eartrace.findings/find-nodes.c runtime/nodes.c \
    runtime/text_file.c)
$(BUILD)/check/recast $(BUILD)/check/find-nodes:
	$(call link,$(VIEWER_LIBS))

bench: $(TRACE_GENERATOR)
