# SPDX-License-Identifier: GPL-3.0-or-later
SPMV_SOURCES := $(wildcard examples/spmv/*.c)
SPMV_HEADERS := $(wildcard examples/spmv/*.h)
CHECK_PROGRAMS += $(BUILD)/examples/spmv $(BUILD)/examples/spmv-plain

$(BUILD)/examples/spmv: $(SPMV_SOURCES) $(SPMV_HEADERS) $(BUILD)/lib/eartrace.so
	@mkdir -p $(@D)
	$(GCC) -O2 -fopenmp -fplugin=$(BUILD)/lib/eartrace.so $(WARNINGS) $(SPMV_SOURCES) -o $@

$(BUILD)/examples/spmv-plain: $(SPMV_SOURCES) $(SPMV_HEADERS)
	@mkdir -p $(@D)
	$(GCC) -O2 -fopenmp $(WARNINGS) -Wno-unknown-pragmas $(SPMV_SOURCES) -o $@

DEMO_TRACE ?= trace.ear

.PHONY: demo
demo: all $(BUILD)/examples/spmv
	EAR_OUTPUT=$(DEMO_TRACE) $(BUILD)/examples/spmv $(if $(MATRIX),"$(MATRIX)")
	$(BUILD)/bin/earview report $(DEMO_TRACE)
	@printf '\nTo explore the trace, type:\n    %s\n' '$(BUILD)/bin/earview-tui $(DEMO_TRACE)'

MARKET_OBJECTS := $(call objects,examples/spmv/market.c examples/spmv/scanner.c)
REORDER_OBJECTS := $(call objects,$(filter-out \
    $(if $(call with,metis,yes),%/without_metis.c,%/bisect.c),$(wildcard examples/spmv/reorder/*.c)))
$(REORDER_OBJECTS): PART_FLAGS := -fopenmp

PROGRAMS += $(BUILD)/bin/ear-reorder
$(BUILD)/bin/ear-reorder: $(REORDER_OBJECTS) $(MARKET_OBJECTS) $(LIBRARY_LIST) \
    $(call objects,$(addprefix viewer/support/,allocation.c output_file.c progress.c text.c \
    workers.c))
	$(call link,-fopenmp $(call with,metis,-lmetis) -lm)

STUDY_PROGRAMS := $(BUILD)/examples/compare $(BUILD)/examples/density
CHECK_PROGRAMS += $(STUDY_PROGRAMS)
$(STUDY_PROGRAMS): $(BUILD)/examples/%: $(BUILD)/obj/examples/spmv/study/%.o $(MARKET_OBJECTS) \
    $(call objects,examples/spmv/csr.c viewer/support/allocation.c)
	$(call link,-lm)

STUDY_OUTPUT ?= $(BUILD)/study

.PHONY: study
study: all $(BUILD)/examples/spmv $(BUILD)/examples/spmv-plain $(STUDY_PROGRAMS)
	@BUILD='$(abspath $(BUILD))' STUDY_OUTPUT='$(STUDY_OUTPUT)' examples/spmv/study/study.sh

SWEEP_OUTPUT ?= $(BUILD)/sweep

.PHONY: sweep
sweep: all $(BUILD)/examples/spmv
	@BUILD='$(BUILD)' SWEEP_OUTPUT='$(SWEEP_OUTPUT)' examples/spmv/sweep.sh
