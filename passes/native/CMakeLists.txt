# The plugin through which Clang builds self-specializing binaries. Clang has LLVM loaded already.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_compiler_plugin MODULE ${sources})
target_link_libraries(hone_compiler_plugin PRIVATE hone_passes ${CMAKE_DL_LIBS})
target_precompile_headers(hone_compiler_plugin PRIVATE ../Precompiled.h)
target_link_options(hone_compiler_plugin PRIVATE LINKER:--gc-sections)
set_target_properties(hone_compiler_plugin PROPERTIES OUTPUT_NAME hone-cc PREFIX "")
