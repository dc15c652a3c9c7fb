# SPDX-License-Identifier: GPL-3.0-or-later
# make bench [BENCH='overhead compile latency totals reorder'] [KERNELS='csr-3 sort'] [ROUNDS=N]
# Each part's script lists its other settings. Measurements are kept in $(BUILD)/bench/PART/.
BENCH ?= overhead compile latency totals exact footprint reorder findings report queries gate screens pmu runs

QUERY_TIMER := $(BUILD)/check/queries
CHECK_PROGRAMS += $(QUERY_TIMER)
$(QUERY_TIMER): $(call objects,testsuite/bench/queries.c) $(VIEWER_OBJECTS)
	$(call link,$(VIEWER_LIBS))

.PHONY: bench
bench: export PROJECT_FLAGS = $(EAR_CPPFLAGS) $(EAR_CFLAGS)
bench: all $(TRACE_GENERATOR) $(QUERY_TIMER)
	@for part in $(BENCH); do \
	    BUILD='$(abspath $(BUILD))' GCC='$(GCC)' testsuite/bench/$$part.sh || exit; \
	done
