file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
hone_add_layer(hone_jit ${sources})
