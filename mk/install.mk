# SPDX-License-Identifier: GPL-3.0-or-later
PREFIX ?= /usr/local
INSTALLER = BUILD='$(BUILD)' GCC='$(GCC)' PLUGIN_LIBRARY='$(PLUGIN_LIBRARY)' PREFIX='$(PREFIX)' \
    DESTDIR='$(DESTDIR)' scripts/install.sh

.PHONY: install uninstall
install: all
	@$(INSTALLER) install

uninstall:
	@$(INSTALLER) uninstall
