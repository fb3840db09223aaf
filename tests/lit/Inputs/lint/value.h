// The cache tests write this header as they run. clang-tidy reads this stand-in.
#define VALUE 1
