/* SPDX-License-Identifier: MIT */
/* Keeps the list of modules as they are loaded and unloaded. Called from their constructors and
   destructors, one at a time. */
#ifndef EAR_LOADING_H
#define EAR_LOADING_H

#include "runtime/abi.h"
#include "runtime/objects/modules.h"

/* Lists and rebinds the modules that are new; with `again`, rebinds the others too. */
void ear_scan_modules(bool again);

/* The same from any thread, outside a constructor. It waits for a dlopen in progress. */
void ear_scan_finished_modules(void);

/* Lists the library that holds this address, if it came by dlopen since the last scan. It takes no
   lock, so any thread may call it at any time. Null if there is none. */
struct ear_loaded_module *ear_discover_module(uintptr_t address);

bool ear_is_in_executable(const void *address);

/* Takes in an instrumented module's variables, numbers its receivers and links it to the heap. */
void ear_load_names(struct ear_loaded_module *loaded, struct ear_module *module);

/* Points a module's code at the run's ear_state. */
void ear_bind_state(struct ear_module *module);

/* If the executable's code has an ear_state of its own built in, the run moves to that. */
void ear_adopt_state(const struct ear_loaded_module *executable);

/* Blocks can outlive the module that named them. */
void ear_unload_module(struct ear_loaded_module *loaded);

#endif
