# Finds LLVM 22 and defines:
#   hone_llvm_headers   its headers and the flags that they need
#   hone_llvm           the same, with its static libraries
#   hone_clang          those, and the static libraries of Clang's front end
#   hone_add_layer()    an object library of this project that uses them

find_program(HONE_LLVM_CONFIG NAMES llvm-config-22 llvm-config REQUIRED
             DOC "llvm-config of the LLVM 22 to build with")

function(hone_llvm_config variable)
  execute_process(COMMAND ${HONE_LLVM_CONFIG} ${ARGN} OUTPUT_VARIABLE output
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${output}" PARENT_SCOPE)
endfunction()

hone_llvm_config(HONE_LLVM_VERSION --version)
if(NOT HONE_LLVM_VERSION MATCHES "^22\\.")
  message(FATAL_ERROR "hone needs LLVM 22, but ${HONE_LLVM_CONFIG} is ${HONE_LLVM_VERSION}. "
                      "Set HONE_LLVM_CONFIG to another.")
endif()
hone_llvm_config(HONE_LLVM_INCLUDE_DIR --includedir)
hone_llvm_config(HONE_LLVM_LIBRARY_DIR --libdir)
hone_llvm_config(HONE_LLVM_BINARY_DIR --bindir)
hone_llvm_config(llvm_has_rtti --has-rtti)
hone_llvm_config(llvm_has_assertions --assertion-mode)

add_library(hone_llvm_headers INTERFACE)
target_include_directories(hone_llvm_headers SYSTEM INTERFACE ${HONE_LLVM_INCLUDE_DIR})
target_include_directories(hone_llvm_headers INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_options(hone_llvm_headers INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-exceptions>)
if(NOT llvm_has_rtti)
  target_compile_options(hone_llvm_headers INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
endif()
# LLVM's headers declare other members without this, so it follows LLVM and not the build type.
target_compile_options(hone_llvm_headers INTERFACE $<IF:$<BOOL:${llvm_has_assertions}>,-U,-D>NDEBUG)

# Static, because loading libLLVM.so takes longer than running a small program. The archives are
# named directly, since LLVM's and Clang's CMake targets may bring in the shared library.
hone_llvm_config(llvm_archives --link-static --libfiles
                 native orcjit orcdebugging passes irreader option coverage lto frontenddriver
                 frontendhlsl frontendopenmp windowsdriver)
separate_arguments(llvm_archives UNIX_COMMAND "${llvm_archives}")
list(FILTER llvm_archives EXCLUDE REGEX "Polly")
find_package(Threads REQUIRED)
# Executables start sooner with these static too, but their archives don't suit a shared library.
foreach(name z zstd)
  find_library(HONE_STATIC_${name} NAMES lib${name}.a ${name} REQUIRED)
  list(APPEND llvm_archives
       $<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${HONE_STATIC_${name}},-l${name}>)
endforeach()
add_library(hone_llvm INTERFACE)
target_link_libraries(hone_llvm INTERFACE hone_llvm_headers ${llvm_archives}
                      Threads::Threads ${CMAKE_DL_LIBS})
# The cache tells builds apart by their ID.
target_link_options(hone_llvm INTERFACE LINKER:--gc-sections LINKER:--as-needed LINKER:--build-id)

set(clang_archives CodeGen Frontend Driver Options Parse Serialization Sema AnalysisLifetimeSafety
                   Analysis ASTMatchers APINotes Edit AST Lex Basic Support)
list(TRANSFORM clang_archives REPLACE ".+" "${HONE_LLVM_LIBRARY_DIR}/libclang\\0.a")
add_library(hone_clang INTERFACE)
target_link_libraries(hone_clang INTERFACE ${clang_archives} hone_llvm)

function(hone_add_layer name)
  add_library(${name} OBJECT ${ARGN})
  target_link_libraries(${name} PUBLIC hone_llvm_headers)
  target_precompile_headers(${name} PRIVATE
                            $<$<COMPILE_LANGUAGE:CXX>:${CMAKE_CURRENT_SOURCE_DIR}/Precompiled.h>)
endfunction()
