find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(hone_command ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/hone)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/unit/CMakeLists.txt)
  add_subdirectory(unit)
endif()
add_subdirectory(lit)
