#include "runtime/session/Hooks.h"

namespace hone::runtime {

// It has to suit every language standard, and avoid the names that -D may have defined.
constexpr llvm::StringLiteral prelude = R"(
#ifndef __cplusplus
void __hone_show(const volatile void *);
#else
extern "C" void __hone_show(const volatile void *);

#ifdef __cpp_exceptions
#include <exception>

extern "C" void __hone_uncaught(const void *, const char *);
const void *__hone_exception_type() __asm__("__cxa_current_exception_type");

static void __hone_describe_exception() {
  try {
    throw;
  } catch (const std::exception &__error) {
    __hone_uncaught(__hone_exception_type(), __error.what());
  } catch (const char *__text) {
    __hone_uncaught(__hone_exception_type(), __text);
  } catch (...) {
    __hone_uncaught(__hone_exception_type(), 0);
  }
}

void *__hone_exception_state() __asm__("__cxa_get_globals");
struct __hone_exception_functions {
  void *(*__state)();
  std::terminate_handler (*__set_terminate)(std::terminate_handler);
  void (*__describe)();
} __hone_exception_library = {__hone_exception_state, std::set_terminate, __hone_describe_exception};

extern "C" __attribute__((optnone)) void __hone_run(void (*__entry)()) {
  try {
    __entry();
  } catch (...) {
    __hone_describe_exception();
  }
}
#endif

#if __cplusplus >= 201103L
// Each of these hands an object's parts to a visitor, until that returns false. Its result type is
// a pointer to such a part. The last parameter only says which part, counting from 1.
namespace __hone {
typedef bool (*__visitor)(void *, const volatile void *);
template <class _T> const _T *__part(const _T &);
template <class> void get();

template <class _T> bool __visit(__visitor __to, void *__data, const _T &__value) {
  return __to(__data, __builtin_addressof(__value));
}

template <class _T>
auto __elements(const _T *__from, __visitor __to, void *__data, void *,
                decltype(__from->begin()) *__sample = 0)
    -> decltype(void(++*__sample), void(bool(*__sample != __from->end())), __hone::__part(**__sample)) {
  auto __end = __from->end();
  for (auto __next = __from->begin(); __next != __end && __hone::__visit(__to, __data, *__next);)
    ++__next;
  return 0;
}

template <class _T, __SIZE_TYPE__ _N>
auto __member(const _T *__from, __visitor __to, void *__data, char (*)[_N])
    -> decltype(__hone::__part(get<_N - 1>(*__from))) {
  __hone::__visit(__to, __data, get<_N - 1>(*__from));
  return 0;
}

template <class _T, __SIZE_TYPE__ _N>
auto __alternative(const _T *__from, __visitor __to, void *__data, char (*)[_N])
    -> decltype(__hone::__part(get<_N - 1>(*__from))) {
  if (__from->index() == _N - 1)
    __hone::__visit(__to, __data, get<_N - 1>(*__from));
  return 0;
}

template <class _T>
auto __content(const _T *__from, __visitor __to, void *__data, void *)
    -> decltype(__hone::__part(**__from)) {
  if (*__from)
    __hone::__visit(__to, __data, **__from);
  return 0;
}

template <class _T>
auto __pointer(const _T *__from, __visitor __to, void *__data, void *)
    -> decltype(__hone::__part(__from->get())) {
  __hone::__visit(__to, __data, __from->get());
  return 0;
}

template <class _T>
auto __native(const _T *__from, __visitor __to, void *__data, void *)
    -> decltype(__hone::__part(__from->native())) {
  __hone::__visit(__to, __data, __from->native());
  return 0;
}
}
#endif
#endif
)";

} // namespace hone::runtime
