# A sanitized library works only in a host that is sanitized too, and is never packaged.
if(HONE_INSTALL AND NOT HONE_SANITIZE)
  add_test(NAME package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_package.sh ${PROJECT_BINARY_DIR})
  set_tests_properties(package PROPERTIES LABELS package
                       ENVIRONMENT_MODIFICATION PATH=path_list_append:${HONE_LLVM_BINARY_DIR})
endif()
