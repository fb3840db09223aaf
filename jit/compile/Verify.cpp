#include "jit/compile/Verify.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace hone::jit {
namespace {

Error verifyOrStrip(function_ref<bool(raw_ostream *)> isBroken, function_ref<bool()> strip) {
  if (!isBroken(nullptr))
    return Error::success();
  strip();
  std::string faults;
  raw_string_ostream stream(faults);
  return isBroken(&stream) ? createStringError("invalid IR: " + StringRef(faults).trim())
                           : Error::success();
}

} // namespace

Error verify(Module &module) {
  return verifyOrStrip([&](raw_ostream *stream) { return verifyModule(module, stream); },
                       [&] { return StripDebugInfo(module); });
}

Error verify(Function &function) {
  return verifyOrStrip([&](raw_ostream *stream) { return verifyFunction(function, stream); },
                       [&] { return stripDebugInfo(function); });
}

} // namespace hone::jit
