find_path(HONE_DOCTEST_INCLUDE_DIR doctest/doctest.h REQUIRED)

add_library(unit_support STATIC Main.cpp)
target_include_directories(unit_support SYSTEM PUBLIC ${HONE_DOCTEST_INCLUDE_DIR})

function(hone_add_unit_test name)
  add_executable(unit_${name} ${ARGN})
  set_target_properties(unit_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(unit_${name} PRIVATE unit_support)
  add_test(NAME unit/${name} COMMAND unit_${name})
endfunction()

# These see only what a host sees.
hone_add_unit_test(api ApiTest.cpp ApiFailureTest.cpp LinkingTest.cpp ReloadTest.cpp
                   ResourceTest.cpp SpecializeTest.cpp CHost.c)
target_link_libraries(unit_api PRIVATE hone::hone Threads::Threads)
target_link_libraries(unit_api PRIVATE small_bitcode)
set_source_files_properties(CHost.c PROPERTIES COMPILE_OPTIONS "-std=c99;-pedantic")

# It installs signal handlers for good, which doctest would replace after each case.
hone_add_unit_test(session SessionTest.cpp)
target_link_libraries(unit_session PRIVATE hone::hone Threads::Threads)
# Code that faults is abandoned, with whatever it has allocated.
set_tests_properties(unit/session PROPERTIES ENVIRONMENT ${allow_leaks})

hone_add_unit_test(concurrency ConcurrencyTest.cpp)
target_link_libraries(unit_concurrency PRIVATE hone::hone Threads::Threads)
set_tests_properties(unit/concurrency PROPERTIES LABELS concurrency)

hone_add_unit_test(cache CacheStoreTest.cpp
                   "$<FILTER:$<TARGET_OBJECTS:hone_jit>,INCLUDE,/(CacheKey|CacheStore|FatalErrors)\\.>")
target_link_libraries(unit_cache PRIVATE hone_llvm)
