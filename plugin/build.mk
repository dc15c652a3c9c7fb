# SPDX-License-Identifier: GPL-3.0-or-later
# A build of the passes serves only the GCC whose headers it saw, so each version has its own
# objects and library. eartrace.so, which users name, opens the right one.
PLUGIN_FLAGS := -std=c++17 -fPIC -fno-rtti -fno-exceptions -fvisibility-inlines-hidden \
    -isystem $(GCC_HEADERS)
PLUGIN_FOLDER := lib/eartrace-$(VERSION)
PLUGIN_LIBRARY := $(PLUGIN_FOLDER)/gcc-$(GCC_VERSION).so
PLUGIN_OBJ := $(BUILD)/obj/gcc-$(GCC_VERSION)
PLUGIN_SOURCES := $(sort $(wildcard plugin/*.cc plugin/$(MACHINE)/*.cc))
COMPILE_PLUGIN = $(CXX) $(EAR_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CXXFLAGS) $(PLUGIN_FLAGS) -MMD -MP

# Reading GCC's headers would be half of each file's compilation.
$(PLUGIN_OBJ)/gcc.h.gch: plugin/gcc.h $(wildcard $(GCC_HEADERS)/gcc-plugin.h) | need-plugin-headers
	@mkdir -p $(@D)
	echo '#include "$<"' >$(basename $@)
	$(COMPILE_PLUGIN) -x c++-header -c $(basename $@) -o $@

$(PLUGIN_OBJ)/%.o: plugin/%.cc $(PLUGIN_OBJ)/gcc.h.gch
	@mkdir -p $(@D)
	$(COMPILE_PLUGIN) -include $(PLUGIN_OBJ)/gcc.h -c $< -o $@

$(BUILD)/$(PLUGIN_LIBRARY): $(PLUGIN_SOURCES:plugin/%.cc=$(PLUGIN_OBJ)/%.o) plugin/exports.map
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) -Wl,--version-script=plugin/exports.map \
	    -static-libstdc++ -static-libgcc $(filter %.o,$^) -o $@

# It runs inside the compiler, so it is built as the passes are, even when CC is a cross compiler.
# Its build id follows the passes, since ccache looks only at the file that the option names.
$(BUILD)/lib/eartrace.so: plugin/loader.c $(BUILD)/$(PLUGIN_LIBRARY)
	$(CXX) -x c $(EAR_CPPFLAGS) $(CPPFLAGS) $(EAR_CFLAGS) -O2 -fPIC -shared $(LDFLAGS) $< \
	    -Wl,-soname,eartrace.so,--as-needed -ldl -o $@ \
	    -Wl,--build-id=0x$$(cat $(BUILD)/$(PLUGIN_FOLDER)/*.so | sha1sum | cut -c 1-40)

PLUGIN_FILES += $(BUILD)/$(PLUGIN_LIBRARY) $(BUILD)/lib/eartrace.so
