# SPDX-License-Identifier: GPL-3.0-or-later
# Finds the libraries. WITH lists more prefixes to look in, and WITHOUT libraries to leave out.
OPTIONAL_LIBRARIES := ncurses jansson libcsv elfutils libiberty sqlite gsl metis

override CPPFLAGS += $(patsubst %,-isystem %/include,$(abspath $(WITH)))
# A module's library must still be found once the module is unloaded. Its other folders are left
# out: CUDA's, for one, holds stubs of the library that gives a GPU's power.
MODULE_LIBRARIES := $(foreach folder,$(subst :, ,$(LIBRARY_PATH)), \
    $(wildcard $(patsubst %,$(folder)/lib%.so,zstd ncursesw jansson csv dw sqlite3 gsl metis)))
LIBRARY_FOLDERS := $(abspath $(wildcard $(WITH:%=%/lib) $(WITH:%=%/lib64)) \
    $(sort $(dir $(MODULE_LIBRARIES))))
override LDFLAGS += $(foreach folder,$(LIBRARY_FOLDERS),-L$(folder) -Wl,-rpath,$(folder))

headers_seen_by = $(shell $(1) $(CPPFLAGS) -E -P -x c mk/libraries.h 2>/dev/null)
FOUND := $(filter-out $(WITHOUT),$(call headers_seen_by,$(CC)))
ABSENT := $(filter-out $(FOUND),$(OPTIONAL_LIBRARIES))

# $(call with,LIBRARIES,TEXT): the text, if all of them are here.
with = $(if $(filter-out $(FOUND),$(1)),,$(2))

# $(call if_links,SYMBOLS,FLAGS): the flags, if a shared library can take those symbols from them.
if_links = $(shell $(CC) -shared $(filter-out %.o,$(LDFLAGS)) $(1:%=-u %) $(2) -pthread \
    -Wl,--exclude-libs,ALL -o /dev/null 2>/dev/null && echo '$(2)')

# Programs depend on this, and so are linked again when a library comes or goes.
LIBRARY_LIST := $(BUILD)/libraries
$(LIBRARY_LIST): FORCE
	@mkdir -p $(@D)
	@test "$$(cat $@ 2>/dev/null)" = '$(FOUND)' || echo '$(FOUND)' >$@

# $(call stop,LINE,...) ends a recipe with up to four lines.
stop = printf 'eartrace: %s\n' $(foreach n,1 2 3 4,$(if $($(n)),"$(strip $($(n)))")) >&2; exit 1

.PHONY: FORCE need-compiler need-zstd need-plugin-headers
need-compiler:
	@$(if $(call is_supported,$(GCC)),,$(call stop, \
	    GCC=$(GCC) $(if $(GCC_VERSION),is version $(GCC_VERSION),cannot be run or is not GCC)$(comma) \
	    and GCC $(OLDEST_GCC) or later is needed., \
	    Load a newer compiler's module$(comma) or name one: make GCC=/path/to/gcc))

need-zstd: need-compiler
	@$(if $(filter zstd,$(FOUND)),,$(call stop,$(CC) does not find zstd.h., \
	    Install libzstd-dev (Debian: make deps) or libzstd-devel., \
	    Without root$(comma) load zstd's module$(comma) or name its prefix: make WITH=/path/to/zstd))

need-plugin-headers: need-compiler
	@$(if $(wildcard $(GCC_HEADERS)/gcc-plugin.h),,$(call stop, \
	    GCC=$(GCC) has no plugin headers (gcc-plugin.h)., \
	    Install gcc-$(basename $(basename $(GCC_VERSION)))-plugin-dev (Debian: make deps GCC=$(GCC)) \
	    or gcc-plugin-devel., \
	    Without root$(comma) use a GCC that has them$(comma) as most modules and conda-forge's do.))
	@$(if $(filter gmp,$(call headers_seen_by,$(CXX))),,$(call stop, \
	    $(CXX) cannot be run or does not find gmp.h$(comma) which GCC's plugin headers include., \
	    Install g++ and libgmp-dev (Debian: make deps) or gmp-devel., \
	    Without root$(comma) load GMP's module$(comma) or name its prefix: make WITH=/path/to/gmp))
