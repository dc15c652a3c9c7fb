# SPDX-License-Identifier: GPL-3.0-or-later
# cmake -B build -DTRACE=ON [-DCMAKE_PREFIX_PATH=PREFIX] && cmake --build build && build/strided
cmake_minimum_required(VERSION 3.15)
project(strided C)

find_package(OpenMP REQUIRED)
add_executable(strided ../findings/strided.c)
target_compile_options(strided PRIVATE -O2)
target_link_libraries(strided PRIVATE OpenMP::OpenMP_C)

option(TRACE "Record memory accesses with eartrace" OFF)
if(TRACE)
  find_package(eartrace REQUIRED)
  target_link_libraries(strided PRIVATE eartrace::eartrace)
endif()
