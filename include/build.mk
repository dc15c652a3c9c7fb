# SPDX-License-Identifier: GPL-3.0-or-later
$(BUILD)/include/%: include/%
	install -D -m 644 $< $@

all: $(BUILD)/include/eartrace.h $(BUILD)/include/eartrace.f90
