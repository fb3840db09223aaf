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

foreach(generator csmith hot)
  hone_add_python_test(differential/${generator} tools.differential --generator ${generator}
                       --count 25 --jobs 1 --keep ${PROJECT_BINARY_DIR}/differential)
  set_property(TEST differential/${generator} PROPERTY LABELS differential)
endforeach()

if(HONE_SANITIZE)
  set(host_flags --host-flag=-fsanitize=${HONE_SANITIZE})
endif()
hone_add_python_test(docs tests.check_docs ${host_flags})

# Shows that the benchmark runs and finds the right outputs. Its times are not judged.
hone_add_python_test(benchmark tools.benchmark --runs 1 --scale 1/20
                     --only bloom_filter,hello,three_phases,rounding_math,many_lines,1000)
