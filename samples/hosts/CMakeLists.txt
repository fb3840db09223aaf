# Programs that embed hone. This folder is also a project of its own, to copy from:
#   cmake -S . -B build                     uses an installed hone
#   cmake -S . -B build -DHONE_GIT_URL=URL  builds hone from source
cmake_minimum_required(VERSION 3.25)
project(hone_hosts LANGUAGES C CXX)

if(HONE_GIT_URL)
  set(HONE_GIT_TAG main CACHE STRING "The branch, tag or commit of hone to build")
  include(FetchContent)
  FetchContent_Declare(hone GIT_REPOSITORY ${HONE_GIT_URL} GIT_TAG ${HONE_GIT_TAG})
  FetchContent_MakeAvailable(hone)
elseif(NOT TARGET hone::hone)
  find_package(hone 0.1 REQUIRED)
endif()
find_package(Threads REQUIRED)
enable_testing()

# The test runs the host with the remaining arguments, and matches its whole output.
function(add_host name source output)
  add_executable(${name} ${name}/${source})
  target_link_libraries(${name} PRIVATE hone::hone Threads::Threads)
  target_compile_features(${name} PRIVATE cxx_std_17)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_test(NAME hosts/${name} COMMAND ${name} ${ARGN} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/${name})
  set_tests_properties(hosts/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}\n$"
                       ENVIRONMENT HONE_NO_CACHE=1)
endfunction()

add_host(minimal host.c "12 squared is 144" square.c)
add_host(query_filter host.cpp "generic: +32017 rows\nspecialized: 32017 rows" filter.c)
add_host(hot_reload host.cpp
         "price\\(100\\) = 100\nprice\\(100\\) = 90\nkept the old version: cannot replace 'price'[^\n]*\nprice\\(100\\) = 90\nquotes logged by both versions"
         full_price.c discount.c broken.c)
