# Each program must print its .expected file under every tiering mode, run or built by hone.

file(GLOB programs CONFIGURE_DEPENDS *.c *.cpp *.ll)
foreach(program IN LISTS programs)
  cmake_path(GET program STEM name)
  hone_add_python_test(cases/${name} tests.check_program --cc
                       --expected ${CMAKE_CURRENT_SOURCE_DIR}/${name}.expected -- ${program})
  set_property(TEST cases/${name} PROPERTY LABELS cases)
  if(name MATCHES "^tls_|_(thread|threads|fork|vfork|race)(_|$)")
    set_property(TEST cases/${name} APPEND PROPERTY LABELS concurrency)
  endif()
endforeach()

# A sanitizer brings its own allocator. That has locks which all threads share, so none can compile
# while a signal handler holds one, and the C++ library is bound to it before a program is loaded.
if(HONE_SANITIZE)
  set_property(TEST cases/lazy_timer_signal_in_malloc cases/sym_replaced_operator_new
               PROPERTY DISABLED TRUE)
endif()
# ThreadSanitizer's own thread keeps any process alive after `pthread_exit` in `main`.
if(HONE_SANITIZE MATCHES thread)
  set_property(TEST cases/proc_main_thread_ends_first PROPERTY DISABLED TRUE)
endif()
