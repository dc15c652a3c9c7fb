# SPDX-License-Identifier: GPL-3.0-or-later
# What goes with the programs: the manual, man pages and completion. And the two packages.
MANUAL := $(patsubst %,$(BUILD)/share/doc/eartrace/%,README.md CHANGELOG.md \
    $(wildcard doc/*.md doc/*.png doc/*/*.png))
$(BUILD)/share/doc/eartrace/%: %
	@install -D -m 644 $< $@

COMPLETIONS := $(PROGRAMS:$(BUILD)/bin/%=$(BUILD)/share/bash-completion/completions/%)
$(COMPLETIONS): packaging/completion.bash
	@install -D -m 644 $< $@

$(BUILD)/share/man: $(PROGRAMS) doc/recording.md $(wildcard packaging/man*)
	@rm -rf $@
	VERSION=$(VERSION) packaging/man.sh $@ $(PROGRAMS) || { rm -rf $@; exit 1; }

VIEWER_FILES := $(PROGRAMS) $(MANUAL) $(COMPLETIONS) $(BUILD)/share/man
viewer: $(VIEWER_FILES)
	@$(if $(ABSENT),echo 'Built without $(ABSENT). doc/installing.md says what each adds.')

RELEASE := eartrace-$(VERSION)

# A checkout gives the files that git tracks, and an unpacked tarball all but what was built.
.PHONY: dist deb
dist:
	@mkdir -p $(BUILD)
	@if [ -e .git ]; then git ls-files -z; else \
	    find . -type f ! -path './build/*' ! -path './$(BUILD)/*' ! -regex './[^/]*\.ear[.0-9]*' -printf '%P\0'; \
	fi >$(BUILD)/dist-files
	@LC_ALL=C sort -z $(BUILD)/dist-files | tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz \
	    --transform 's,^,$(RELEASE)/,S' --owner 0 --group 0 --numeric-owner --mode go=rX,u+rw \
	    --null --files-from -
	@rm $(BUILD)/dist-files
	@echo $(BUILD)/$(RELEASE).tar.gz

deb: dist need-plugin-headers
	@VERSION=$(VERSION) GCC='$(GCC)' packaging/deb.sh $(BUILD)/$(RELEASE).tar.gz
