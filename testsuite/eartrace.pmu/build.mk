# SPDX-License-Identifier: GPL-3.0-or-later
PMU_CHECKERS := $(BUILD)/check/pmu-describe $(BUILD)/check/pmu-ring
CHECK_PROGRAMS += $(PMU_CHECKERS)
$(PMU_CHECKERS): $(BUILD)/check/pmu-%: $(call objects,testsuite/eartrace.pmu/%.c) $(SAMPLER_OBJECTS)
	$(call link,-pthread)
