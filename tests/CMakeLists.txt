find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

# Adds a test that runs one of the project's Python modules on this build's command.
function(hone_add_python_test name module)
  add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${Python3_EXECUTABLE} -m ${module} --hone ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hone
                   --clang ${HONE_LLVM_BINARY_DIR}/clang ${ARGN})
endfunction()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/unit/CMakeLists.txt)
  add_subdirectory(unit)
endif()
add_subdirectory(lit)
add_subdirectory(cases)
