# SPDX-License-Identifier: GPL-3.0-or-later
# Parts add what they build to PLUGIN_FILES or, if it is of the viewer, to VIEWER_FILES.
PREFIX ?= /usr/local

plugin: $(PLUGIN_FILES)

.PHONY: install install-plugin uninstall
install install-plugin uninstall: export PREFIX := $(PREFIX)
install install-plugin uninstall: export DESTDIR := $(DESTDIR)
INSTALLER = BUILD='$(BUILD)' GCC='$(GCC)' VERSION=$(VERSION) \
    TRIPLET=$(if $(IS_CROSS),$(shell $(GCC) -dumpmachine)) scripts/install.sh

install: all
	@$(INSTALLER) install $(PLUGIN_FILES) $(VIEWER_FILES)

install-plugin: plugin
	@$(INSTALLER) install $(PLUGIN_FILES)

uninstall:
	@$(INSTALLER) uninstall
