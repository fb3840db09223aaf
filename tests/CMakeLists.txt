find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# The programs that hone runs leak, as programs may. The unit tests keep the leak check.
set(allow_leaks LSAN_OPTIONS=detect_leaks=0)

# Adds a test that runs one of the project's Python modules on this build's command.
function(hone_add_python_test name module)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${Python3_EXECUTABLE} -m ${module} --hone ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hone
                   --clang ${HONE_LLVM_BINARY_DIR}/clang ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT ${allow_leaks})
endfunction()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/unit/CMakeLists.txt)
  add_subdirectory(unit)
endif()
add_subdirectory(lit)
add_subdirectory(cases)
add_subdirectory(samples)
