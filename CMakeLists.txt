cmake_minimum_required(VERSION 3.25)
project(hone VERSION 0.1.0 LANGUAGES C CXX ASM
        DESCRIPTION "A JIT for C, C++ and LLVM IR that specializes hot code")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

option(HONE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(HONE_WERROR "Treat compiler warnings as errors" OFF)
set(HONE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")

include(cmake/Toolchain.cmake)
include(cmake/LLVM.cmake)

add_subdirectory(passes)
add_subdirectory(jit)
add_subdirectory(runtime)
add_subdirectory(tools)
if(HONE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
