file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_layer(hone_passes ${sources})
add_subdirectory(plugin)
add_subdirectory(native)
