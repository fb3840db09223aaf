# Each sample must print what its native build prints, in a shortened run.

set(samples ${PROJECT_SOURCE_DIR}/samples)
set(short_run -DSCALE=1/20)

function(hone_add_sample_test program)
  cmake_path(GET program STEM name)
  hone_add_python_test(samples/${name} tests.check_program ${ARGN} ${short_run} ${program})
  set_property(TEST samples/${name} PROPERTY LABELS samples)
endfunction()

set(rounding_math_flags -frounding-math)
file(GLOB programs CONFIGURE_DEPENDS ${samples}/*.c ${samples}/stress/*.c ${samples}/workloads/*.c
     ${samples}/workloads/*.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  hone_add_sample_test(${program} --cc --tiering adaptive --tiering stress -- ${${name}_flags})
endforeach()

# These take long to build natively, so their output is stored.
file(GLOB programs CONFIGURE_DEPENDS ${samples}/programs/*.c ${samples}/programs/*.cpp)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  hone_add_sample_test(${program} --tiering adaptive --timeout 300
                       --expected ${CMAKE_CURRENT_SOURCE_DIR}/${name}.expected --)
endforeach()
