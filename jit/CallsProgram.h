// Marks a function that calls compiled code through a pointer.
#pragma once

// A sanitizer would look for a signature in front of the program's functions.
#ifdef __clang__
#define CALLS_PROGRAM __attribute__((no_sanitize("function")))
#else
#define CALLS_PROGRAM
#endif
