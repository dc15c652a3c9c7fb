# SPDX-License-Identifier: GPL-3.0-or-later
$(BUILD)/include/%: include/%
	@install -D -m 644 $< $@

PLUGIN_FILES += $(BUILD)/include/eartrace.h $(BUILD)/include/eartrace.f90
