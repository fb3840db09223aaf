// Lets a test wait for optimized code, however slow the machine is.
#pragma once
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>

/// Whether its caller has been in no file for so many calls in a row that it can't be code that is
/// being profiled. Call it after each 100,000 instructions or more. It takes no lock.
__attribute__((noinline, not_tail_called, unused)) static int hasSettled(int *streak) {
  struct dl_find_object file;
  *streak = _dl_find_object(__builtin_return_address(0), &file) ? *streak + 1 : 0;
  return *streak > 500;
}
