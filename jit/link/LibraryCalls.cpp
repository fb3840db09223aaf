#include "jit/link/LibraryCalls.h"

#include "jit/link/SharedLibrary.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/RuntimeLibcalls.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

namespace hone::jit {

const StringMap<void *> &findLibraryCalls() {
  static const StringMap<void *> addresses = [] {
    StringMap<void *> found;
    auto add = [&](StringRef name) {
      if (void *address = findSymbol(nullptr, name))
        found[name] = address;
    };
    const Triple triple(sys::getProcessTriple());
    const RTLIB::RuntimeLibcallsInfo generated(triple);
    for (const RTLIB::LibcallImpl call : RTLIB::libcall_impls())
      if (generated.isAvailable(call))
        add(RTLIB::RuntimeLibcallsInfo::getLibcallImplName(call));
    const TargetLibraryInfoImpl description(triple);
    const TargetLibraryInfo library(description);
    for (const unsigned number : seq<unsigned>(LibFunc::Begin_LibFunc, LibFunc::End_LibFunc))
      if (library.has(LibFunc(number)))
        add(library.getName(LibFunc(number)));
    return found;
  }();
  return addresses;
}

} // namespace hone::jit
