# What `cmake --install` and CPack deliver: the command, the library, its headers, and files that let
# CMake and pkg-config find them wherever the tree is put.

include(CMakePackageConfigHelpers)

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hone)
install(TARGETS hone EXPORT hone INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS hone_agent LIBRARY NAMELINK_SKIP)
install(DIRECTORY runtime/include/hone TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/lib/hone/standard.pch DESTINATION ${CMAKE_INSTALL_LIBDIR}/hone)
install(DIRECTORY docs/ TYPE DOC)
install(EXPORT hone NAMESPACE hone:: FILE hone-targets.cmake DESTINATION ${cmake_folder})
install(FILES cmake/hone-config.cmake cmake/AddPlugin.cmake DESTINATION ${cmake_folder})
if(HONE_BUILD_TOOLS)
  install(TARGETS hone_command EXPORT hone)
  install(TARGETS hone_compiler_plugin LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/honecc ${PROJECT_BINARY_DIR}/bin/honec++ TYPE BIN)
endif()

write_basic_package_version_file(hone-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/hone-config-version.cmake DESTINATION ${cmake_folder})

file(RELATIVE_PATH headers_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/hone.pc.in hone.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/hone.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The hone authors")
  set(CPACK_HONE_STRIP ${CMAKE_STRIP})
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/Strip.cmake)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  # Only `hone cc` runs Clang.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS clang-22)
  # LLVM is linked in, but loaded source needs Clang's headers and the system's.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libclang-common-22-dev, libc6-dev, libstdc++-dev")
  include(CPack)
endif()
