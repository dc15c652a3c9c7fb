# Built against $(GCC)'s own headers: one plugin serves one compiler.
PLUGIN_FLAGS = -std=c++17 -fPIC -fno-rtti -fno-exceptions -fvisibility-inlines-hidden \
    -isystem $(shell $(GCC) -print-file-name=plugin)/include

$(BUILD)/obj/plugin/%.o: plugin/%.cc
	@mkdir -p $(@D)
	$(CXX) $(EAR_CPPFLAGS) $(CPPFLAGS) $(WARNINGS) $(CXXFLAGS) $(PLUGIN_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/lib/eartrace.so: $(call objects,$(wildcard plugin/*.cc plugin/$(MACHINE)/*.cc)) plugin/exports.map
	@mkdir -p $(@D)
	$(CXX) -shared $(LDFLAGS) -Wl,-soname,eartrace.so -Wl,--version-script=plugin/exports.map \
	    -static-libstdc++ -static-libgcc $(filter %.o,$^) -o $@

all: $(BUILD)/lib/eartrace.so
