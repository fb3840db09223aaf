# Every binary from `hone cc` loads this as it starts, so it needs nothing but the C library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(hone_agent SHARED ${sources})
target_include_directories(hone_agent PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(hone_agent PRIVATE HONE_LIBRARY="$<TARGET_SONAME_FILE_NAME:hone>")
target_compile_options(hone_agent PRIVATE -fno-exceptions -fno-rtti -fno-sanitize=all)
# Its thread outlives the plugin that started it.
target_link_options(hone_agent PRIVATE -fno-sanitize=all LINKER:-z,nodelete LINKER:--as-needed
                    LINKER:--gc-sections LINKER:--no-undefined)
set_target_properties(hone_agent PROPERTIES OUTPUT_NAME hone-agent SOVERSION 1 LINKER_LANGUAGE C
                      INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
