# A layer of its own, since it needs far more of Clang's headers than the rest of the runtime.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
hone_add_layer(hone_session ${sources})
target_link_libraries(hone_session PUBLIC hone_headers)

include(GNUInstallDirs)
file(RELATIVE_PATH libraries_from_command ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_source_files_properties(StandardHeader.cpp PROPERTIES
                            COMPILE_DEFINITIONS HONE_LIBRARIES_FROM_COMMAND="${libraries_from_command}")

# Read from standard input, the list is kept inside the result and needn't be installed.
set(standard_header ${PROJECT_BINARY_DIR}/lib/hone/standard.pch)
add_custom_command(OUTPUT ${standard_header}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/lib/hone
  COMMAND ${HONE_LLVM_BINARY_DIR}/clang -O2 -fpch-instantiate-templates -MD -MF standard.d
          -x c++-header - -o ${standard_header} < ${CMAKE_CURRENT_SOURCE_DIR}/standard.inc
  DEPENDS standard.inc DEPFILE standard.d
  COMMENT "Precompiling the standard library for sessions")
add_custom_target(hone_standard_header ALL DEPENDS ${standard_header})
