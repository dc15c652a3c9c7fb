# SPDX-License-Identifier: GPL-3.0-or-later
VIEWER_OBJECTS := $(call objects,$(wildcard $(addsuffix /*.c,$(addprefix viewer/, \
    support trace query findings report symbols chart mark data profile))))
VIEWER_OBJECTS += $(call objects,runtime/geometry.c)
VIEWER_LIBS := -lzstd -ljansson -lcsv -liberty -ldw -lelf -lm -pthread

all: $(BUILD)/bin/earview $(BUILD)/bin/earview-tui

# Every sample passes through these few loops, which gain from being vectorized.
$(call objects,viewer/trace/decoder.c viewer/query/query.c viewer/query/grouper.c \
    viewer/query/scan.c viewer/query/margins.c): PART_FLAGS := -O3 -fno-math-errno

IMPORT_OBJECTS := $(call objects,$(wildcard viewer/import/*.c) runtime/pmu/records.c \
    runtime/pmu/spe.c runtime/trace/encode.c runtime/trace/samples.c)
COMMAND_OBJECTS := $(call objects,$(wildcard $(addsuffix /*.c,$(addprefix viewer/, \
    diff merge export html))))

# The parts of the pmu engine that need no running runtime.
SAMPLER_OBJECTS := $(call objects,$(patsubst %,runtime/pmu/%.c,group named_event obstacle plan \
    records ring sampler self_test spe sysfs) runtime/$(MACHINE)/machine.c)
DOCTOR_OBJECTS := $(call objects,$(wildcard viewer/doctor/*.c) runtime/probe/resolution.c) \
    $(SAMPLER_OBJECTS)
DOCTOR_OBJECTS += $(call objects,runtime/energy/sensors.c runtime/energy/nvml.c)
$(call objects,viewer/doctor/self_tests.c): viewer/doctor/patient/known.c

$(BUILD)/bin/earview: $(call objects,viewer/earview.c) $(VIEWER_OBJECTS)
$(BUILD)/bin/earview: $(IMPORT_OBJECTS) $(COMMAND_OBJECTS) $(DOCTOR_OBJECTS)
$(BUILD)/bin/earview: $(call objects,$(wildcard viewer/db/*.c viewer/model/*.c))
$(BUILD)/bin/earview: VIEWER_LIBS += -lsqlite3 -lgsl -lgslcblas
$(call objects,viewer/html/page.c): $(wildcard $(addprefix viewer/html/*.,html css js))
$(BUILD)/bin/earview-tui: $(call objects,$(wildcard viewer/tui/*.c)) $(VIEWER_OBJECTS)
$(BUILD)/bin/earview-tui: VIEWER_LIBS += -lncursesw -ltinfo

TRACE_GENERATOR := $(BUILD)/check/make-trace
CHECK_PROGRAMS += $(TRACE_GENERATOR)
$(TRACE_GENERATOR): $(call objects,$(wildcard testsuite/eartrace.viewer/*.c) \
    runtime/trace/encode.c runtime/trace/samples.c viewer/support/allocation.c)

$(BUILD)/bin/earview $(BUILD)/bin/earview-tui $(TRACE_GENERATOR):
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(VIEWER_LIBS) -o $@
