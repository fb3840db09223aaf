// The C API's requests and specializations.
#include "runtime/api/Handles.h"

#include <cstring>

using llvm::createStringError;
using llvm::Expected;
using llvm::Twine;
using namespace hone::jit;
using namespace hone::runtime;

hone_request *hone_request_new() { return new hone_request; }

void hone_request_delete(hone_request *request) { delete request; }

hone_error *hone_request_fix_argument(hone_request *request, unsigned index, const void *value,
                                      size_t size) {
  if (!request || !value)
    return nullArgument();
  static_assert(llvm::endianness::native == llvm::endianness::little);
  uint64_t bits = 0;
  if (size > sizeof bits)
    return toHandle(createStringError("no argument of " + Twine(size) + " bytes can be fixed"));
  std::memcpy(&bits, value, size);
  if (!request->arguments.try_emplace(index, SpecializationRequest::Value{bits, size}).second)
    return toHandle(createStringError("argument " + Twine(index) + " is already fixed"));
  return nullptr;
}

hone_error *hone_request_freeze(hone_request *request, const void *address, size_t size) {
  // An empty container may have no address.
  if (!request || (!address && size))
    return nullArgument();
  if (size > PTRDIFF_MAX)
    return toHandle(createStringError("no object has " + Twine(size) + " bytes"));
  request->frozen.emplace_back(static_cast<const uint8_t *>(address), size);
  return nullptr;
}

hone_error *hone_module_specialize(hone_module *module, const char *name, const char *signature,
                                   const hone_request *request,
                                   hone_specialization **specialization) {
  if (!module || !name || !signature || !request || !specialization)
    return nullArgument();
  Expected<Signature> parsed = Signature::parse(signature);
  if (!parsed)
    return toHandle(parsed.takeError());
  Expected<SpecializedFunction> function =
      module->loaded->libraryOf(name).specialize(name, *parsed, *request);
  if (!function)
    return toHandle(function.takeError());
  *specialization = new hone_specialization{module->loaded, std::move(*function)};
  return nullptr;
}

void *hone_specialization_address(const hone_specialization *specialization) {
  return specialization ? specialization->function.address() : nullptr;
}

hone_error *hone_specialization_wait(hone_specialization *specialization) {
  if (!specialization)
    return nullArgument();
  return toHandle(specialization->function.wait());
}

void hone_specialization_delete(hone_specialization *specialization) { delete specialization; }
