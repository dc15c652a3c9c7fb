# SPDX-License-Identifier: GPL-3.0-or-later
SAMPLE_LISTER := $(BUILD)/check/list-samples
CHECK_PROGRAMS += $(SAMPLE_LISTER)
$(SAMPLE_LISTER): $(call objects,testsuite/eartrace.runtime/list-samples.c) $(VIEWER_OBJECTS)
	$(call link,$(VIEWER_LIBS))
