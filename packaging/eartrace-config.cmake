# SPDX-License-Identifier: MIT
# find_package(eartrace) gives eartrace::eartrace. A target that links it is built with the plugin.
if(NOT TARGET eartrace::eartrace)
  get_filename_component(eartrace_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
  add_library(eartrace::eartrace INTERFACE IMPORTED)
  set_target_properties(eartrace::eartrace PROPERTIES
    INTERFACE_COMPILE_OPTIONS
      "$<$<COMPILE_LANGUAGE:C,CXX,Fortran>:-fplugin=${eartrace_PREFIX}/lib/eartrace.so>"
    INTERFACE_INCLUDE_DIRECTORIES "${eartrace_PREFIX}/include")
endif()
