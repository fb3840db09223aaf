# The passes as a plugin for opt. It links no LLVM library: opt has them loaded already.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_passes_plugin MODULE ${sources})
target_link_libraries(hone_passes_plugin PRIVATE hone_passes)
set_target_properties(hone_passes_plugin PROPERTIES OUTPUT_NAME hone-passes PREFIX "")
