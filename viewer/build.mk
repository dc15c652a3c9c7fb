# SPDX-License-Identifier: GPL-3.0-or-later
# The core needs only zstd, and the screens ncurses. A part whose libraries are not here is left
# out, and viewer/absent.c stands in for it.
folders = $(call objects,$(wildcard $(1:%=viewer/%/*.c)))
CSV_READER := $(call objects,viewer/data/csv_file.c)
ENCODER_OBJECTS := $(call objects,runtime/trace/encode.c runtime/trace/samples.c)

# What every program that reads traces links.
VIEWER_OBJECTS := $(call objects,viewer/absent.c runtime/geometry.c) $(ENCODER_OBJECTS) \
    $(filter-out $(CSV_READER), \
    $(call folders,support trace query findings report chart mark data profile)) \
    $(call with,libcsv,$(CSV_READER)) $(call with,elfutils libiberty,$(call folders,symbols))
VIEWER_LIBS := -Wl,--as-needed -lzstd $(call with,jansson,-ljansson) $(call with,libcsv,-lcsv) \
    $(call with,elfutils libiberty,-liberty -ldw -lelf) -lm -pthread -ldl

# Every sample passes through these few loops, which gain from being vectorized.
$(call objects,viewer/trace/decoder.c viewer/query/grouping.c viewer/query/grouper.c \
    viewer/query/scan.c viewer/query/margins.c viewer/model/products.c): PART_FLAGS := -O3 -fno-math-errno

IMPORT_OBJECTS := $(call with,elfutils libiberty,$(call folders,import)) \
    $(call objects,runtime/pmu/records.c runtime/pmu/spe.c)
COMMAND_OBJECTS := $(call folders,diff merge export $(call with,jansson,html))
$(call objects,viewer/html/page.c): $(wildcard $(addprefix viewer/html/*.,html css js))

# The parts of the pmu engine that need no running runtime.
SAMPLER_OBJECTS := $(call objects,$(patsubst %,runtime/pmu/%.c,group named_event obstacle plan \
    records ring sampler self_test spe sysfs) runtime/$(MACHINE)/machine.c)
DOCTOR_OBJECTS := $(call folders,doctor) $(SAMPLER_OBJECTS) \
    $(call objects,runtime/probe/resolution.c runtime/energy/sensors.c runtime/energy/nvml.c)
$(call objects,viewer/doctor/self_tests.c): viewer/doctor/patient/known.c

PROGRAMS += $(BUILD)/bin/earview
$(BUILD)/bin/earview: $(call objects,viewer/earview.c) $(VIEWER_OBJECTS) $(IMPORT_OBJECTS) \
    $(COMMAND_OBJECTS) $(DOCTOR_OBJECTS) $(LIBRARY_LIST) \
    $(call folders,$(call with,sqlite,db) $(call with,gsl sqlite jansson libcsv,model))
	$(call link,$(VIEWER_LIBS) $(call with,sqlite,-lsqlite3) $(call with,gsl,-lgsl -lgslcblas))

# ncurses may be built with its terminfo half apart, under either name.
CURSES_LIBS = -lncursesw $(or $(call if_links,,-ltinfow),$(call if_links,,-ltinfo))
PROGRAMS += $(call with,ncurses,$(BUILD)/bin/earview-tui)
$(BUILD)/bin/earview-tui: $(call folders,tui) $(VIEWER_OBJECTS) $(LIBRARY_LIST)
	$(call link,$(VIEWER_LIBS) $(CURSES_LIBS))

TRACE_GENERATOR := $(BUILD)/check/make-trace
CHECK_PROGRAMS += $(TRACE_GENERATOR)
$(TRACE_GENERATOR): $(ENCODER_OBJECTS) \
    $(call objects,$(wildcard testsuite/eartrace.viewer/*.c) viewer/support/allocation.c)
	$(call link,-lzstd -lm)
