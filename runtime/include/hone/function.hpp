// Typed functions and their specializations in hone's C++ API. Include hone.hpp.
#ifndef HONE_FUNCTION_HPP
#define HONE_FUNCTION_HPP

#include "hone/error.hpp"

#include <tuple>
#include <type_traits>
#include <utility>

namespace hone {

/// Leaves an argument free.
inline constexpr struct Any {
} any;

/// A pointer to memory that won't change, with any other such memory that it leads to.
template <typename T> struct Frozen {
  /// Freezes `count` more objects.
  template <typename Other> Frozen with(const Other *objects, size_t count = 1) const {
    Frozen more = *this;
    more.ranges.emplace_back(objects, count * sizeof(Other));
    return more;
  }

  T *pointer;
  std::vector<std::pair<const void *, size_t>> ranges;
};

/// As an argument to `specialize`, fixes a pointer or a reference and freezes `count` objects
/// there.
template <typename T> Frozen<T> frozen(T *objects, size_t count = 1) {
  return Frozen<T>{objects, {}}.with(objects, count);
}

namespace detail {

/// As hone_module_lookup_function spells it.
template <typename T> std::string typeName() {
  if constexpr (std::is_void_v<T>)
    return "void";
  else if constexpr (std::is_pointer_v<T> || std::is_reference_v<T> || std::is_null_pointer_v<T>)
    return "ptr";
  else if constexpr (std::is_enum_v<T>)
    return typeName<std::underlying_type_t<T>>();
  else if constexpr (std::is_same_v<T, bool>)
    return "i1";
  else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8)
    return "i" + std::to_string(8 * sizeof(T));
  else
    return std::is_same_v<T, float> ? "float" : std::is_same_v<T, double> ? "double" : "other";
}

template <typename Result, typename... Parameters> std::string signatureOf() {
  std::string list;
  ((list += (list.empty() ? "" : ",") + typeName<Parameters>()), ...);
  return typeName<std::remove_cv_t<Result>>() + "(" + list + ")";
}

template <typename T> inline constexpr bool isFrozen = false;
template <typename T> inline constexpr bool isFrozen<Frozen<T>> = true;

/// Adds one of the arguments of `specialize` to a request. `Parameters` is a tuple.
template <typename Parameters, size_t index, typename Value>
void addToRequest(hone_request *request, Value &&value) {
  using Plain = std::decay_t<Value>;
  if constexpr (isFrozen<Plain>)
    for (const auto &[address, size] : value.ranges)
      check(hone_request_freeze(request, address, size));

  if constexpr (index >= std::tuple_size_v<Parameters>) {
    static_assert(isFrozen<Plain>, "only frozen memory may follow the function's arguments");
  } else if constexpr (!std::is_same_v<Plain, Any>) {
    using Parameter = std::tuple_element_t<index, Parameters>;
    using Passed = std::conditional_t<std::is_reference_v<Parameter>, std::add_pointer_t<Parameter>,
                                      Parameter>;
    static_assert(std::is_scalar_v<Passed>, "a structure can't be fixed: use hone::any");
    const Passed passed = [&]() -> Passed {
      if constexpr (isFrozen<Plain>)
        return value.pointer;
      else if constexpr (std::is_reference_v<Parameter>)
        return std::addressof(std::forward<Value>(value));
      else
        return value;
    }();
    // NOLINTNEXTLINE(bugprone-sizeof-expression)
    check(hone_request_fix_argument(request, index, &passed, sizeof(Passed)));
  }
}

template <typename Result, typename... Parameters> class Callable {
public:
  using Pointer = Result (*)(Parameters...);

  // A sanitizer would look for a signature in front of the code.
#ifdef __clang__
  __attribute__((no_sanitize("function")))
#endif
  Result operator()(Parameters... arguments) const {
    return get()(std::forward<Parameters>(arguments)...);
  }

  Pointer get() const { return reinterpret_cast<Pointer>(address); }

protected:
  void *address = nullptr;
};

} // namespace detail

template <typename Signature> class Function;
template <typename Signature> class Specialization;

/// Takes the same arguments as its function, and runs generic code if they aren't the fixed ones.
/// Its copies share the code, which is freed with the last. It keeps its module loaded.
template <typename Result, typename... Parameters>
class Specialization<Result(Parameters...)> : public detail::Callable<Result, Parameters...> {
public:
  /// Takes ownership of `specialization`.
  explicit Specialization(hone_specialization *specialization)
      : handle(specialization, hone_specialization_delete) {
    this->address = hone_specialization_address(specialization);
  }

  /// Waits for the compile, and throws if it failed.
  void wait() const { detail::check(hone_specialization_wait(handle.get())); }

private:
  std::shared_ptr<hone_specialization> handle;
};

/// A plain function pointer, which is valid as long as its module.
template <typename Result, typename... Parameters>
class Function<Result(Parameters...)> : public detail::Callable<Result, Parameters...> {
public:
  using Specialized = Specialization<Result(Parameters...)>;

  Function(hone_module *module, std::string name) : module(module), name(std::move(name)) {
    detail::check(hone_module_lookup_function(module, this->name.c_str(), signature().c_str(),
                                              &this->address));
  }

  /// Takes a value, `any` or `frozen(…)` for each parameter, and then any further `frozen(…)`.
  template <typename... Values> Specialized specialize(Values &&...values) const {
    Specialized specialized = specializeInBackground(std::forward<Values>(values)...);
    specialized.wait();
    return specialized;
  }

  /// The same, but it returns at once. The result runs generic code until the compile ends.
  template <typename... Values> Specialized specializeInBackground(Values &&...values) const {
    static_assert(sizeof...(Values) >= sizeof...(Parameters), "use hone::any for free arguments");
    return start(std::index_sequence_for<Values...>(), std::forward<Values>(values)...);
  }

private:
  static std::string signature() { return detail::signatureOf<Result, Parameters...>(); }

  template <size_t... indices, typename... Values>
  Specialized start(std::index_sequence<indices...>, Values &&...values) const {
    const detail::Owner<hone_request, hone_request_delete> request(hone_request_new());
    (detail::addToRequest<std::tuple<Parameters...>, indices>(request.get(),
                                                              std::forward<Values>(values)),
     ...);
    hone_specialization *made = nullptr;
    detail::check(
        hone_module_specialize(module, name.c_str(), signature().c_str(), request.get(), &made));
    return Specialized(made);
  }

  hone_module *module;
  std::string name;
};

} // namespace hone

#endif
