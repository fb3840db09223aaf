# Defines two builds of the same objects:
#   hone          libhone.so, for hosts
#   hone_static   for linking into the command

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/runtime/session/")
hone_add_layer(hone_runtime ${sources})

add_library(hone_headers INTERFACE)
target_include_directories(hone_headers INTERFACE include)
target_link_libraries(hone_runtime PUBLIC hone_headers)
add_subdirectory(session)

execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libgcc.a OUTPUT_VARIABLE libgcc
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
cmake_path(NORMAL_PATH libgcc)
cmake_path(GET libgcc PARENT_PATH gcc_library_dir)
target_compile_definitions(hone_runtime PRIVATE
  HONE_VERSION="${PROJECT_VERSION}"
  HONE_CLANG_PATH="${HONE_LLVM_BINARY_DIR}/clang"
  HONE_CLANG_RESOURCE_DIR="${HONE_LLVM_LIBRARY_DIR}/clang/22"
  HONE_LLVM_LIBRARY_DIR="${HONE_LLVM_LIBRARY_DIR}"
  HONE_GCC_LIBRARY_DIR="${gcc_library_dir}"
  HONE_MULTIARCH="${CMAKE_LIBRARY_ARCHITECTURE}")

add_library(hone_static INTERFACE)
target_sources(hone_static INTERFACE $<TARGET_OBJECTS:hone_runtime> $<TARGET_OBJECTS:hone_session>
               $<TARGET_OBJECTS:hone_jit> $<TARGET_OBJECTS:hone_passes>)
target_link_libraries(hone_static INTERFACE hone_headers $<LINK_ONLY:hone_clang>)
add_dependencies(hone_static hone_standard_header)
# ExitHandler.cpp says why.
target_link_options(hone_static INTERFACE LINKER:--wrap=__cxa_atexit)

add_library(hone SHARED)
add_library(hone::hone ALIAS hone)
target_link_libraries(hone PUBLIC $<BUILD_INTERFACE:hone_headers> PRIVATE hone_static)
# Compile threads and exit handlers may outlive a dlclose.
target_link_options(hone PRIVATE LINKER:-z,nodelete
                    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libhone.map)
set_target_properties(hone PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/libhone.map)
add_dependencies(hone hone_agent)
# With a private C++ library, compile threads never call a host's own `operator new`. A sanitizer's
# symbols come from the host.
if(NOT HONE_SANITIZE)
  target_link_options(hone PRIVATE -static-libstdc++ LINKER:--no-undefined)
endif()
