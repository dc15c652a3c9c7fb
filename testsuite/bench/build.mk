# SPDX-License-Identifier: GPL-3.0-or-later
# make bench [BENCH='overhead compile latency totals reorder'] [KERNELS='csr-3 sort'] [ROUNDS=N]
# Each part's script lists its other settings. Measurements are kept in $(BUILD)/bench/PART/.
BENCH ?= overhead compile latency totals exact footprint reorder findings report queries commands gate screens pmu runs models

QUERY_TIMER := $(BUILD)/check/queries
CHECK_PROGRAMS += $(QUERY_TIMER)
$(QUERY_TIMER): $(call objects,testsuite/bench/queries.c) $(VIEWER_OBJECTS)
SHAPE_GENERATOR := $(BUILD)/check/make-shape
$(SHAPE_GENERATOR): $(call objects,testsuite/bench/make-shape.c testsuite/eartrace.viewer/workload.c \
    viewer/trace/rows.c runtime/trace/encode.c runtime/trace/samples.c)
$(QUERY_TIMER) $(SHAPE_GENERATOR):
	$(call link,$(VIEWER_LIBS))

.PHONY: bench
bench: export PROJECT_FLAGS = $(EAR_CPPFLAGS) $(EAR_CFLAGS)
bench: all $(TRACE_GENERATOR) $(QUERY_TIMER) $(SHAPE_GENERATOR)
	@for part in $(BENCH); do \
	    BUILD='$(abspath $(BUILD))' GCC='$(GCC)' testsuite/bench/$$part.sh || exit; \
	done
