# SPDX-License-Identifier: GPL-3.0-or-later
# GCC is the compiler that will load the plugin. CXX builds the plugin, and CC everything else.
GCC ?= gcc
OLDEST_GCC := 11

version_of = $(shell $(1) -dumpfullversion 2>/dev/null)
is_supported = $(shell test 0$(basename $(basename $(version_of))) -ge $(OLDEST_GCC) && echo yes)
GCC_VERSION := $(call version_of,$(GCC))
GCC_HEADERS := $(shell $(GCC) -print-file-name=plugin 2>/dev/null)/include

# Make's own choice is cc, which a module leaves as the system's old compiler.
OWN_GCC := $(if $(call is_supported,gcc),gcc,$(GCC))
ifeq ($(origin CC),default)
CC := $(OWN_GCC)
endif
ifeq ($(origin CXX),default)
CXX := $(if $(findstring /,$(OWN_GCC)),$(dir $(OWN_GCC)))$(subst gcc,g++,$(notdir $(OWN_GCC)))
endif

# The processor that $(GCC) compiles for. plugin/ and runtime/ have a folder for each.
MACHINES := x86_64 aarch64
machine_of = $(firstword $(subst -, ,$(shell $(1) -dumpmachine 2>/dev/null)))
HOST_MACHINE := $(or $(call machine_of,$(CXX)),$(shell uname -m))
MACHINE := $(or $(call machine_of,$(GCC)),$(HOST_MACHINE))
IS_CROSS := $(filter-out $(HOST_MACHINE),$(MACHINE))
ifneq ($(IS_CROSS),)
override CC := $(GCC)
endif

# The given files, less those of other machines.
for_machine = $(filter-out $(foreach other,$(filter-out $(MACHINE),$(MACHINES)), \
    plugin/$(other)/% runtime/$(other)/%),$(1))
