file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.S)
hone_add_layer(hone_jit ${sources})
# A reload has a lock to release if a constructor throws.
set_source_files_properties(Library.cpp PROPERTIES COMPILE_OPTIONS -fexceptions
                            SKIP_PRECOMPILE_HEADERS ON)
