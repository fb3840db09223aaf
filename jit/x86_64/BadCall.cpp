#include "jit/inspect/CrashBacktrace.h"

#include <ucontext.h>

namespace hone::jit {

bool unwindFromBadCall(void *context, const void *address, void (*unwind)()) {
  greg_t *registers = static_cast<ucontext_t *>(context)->uc_mcontext.gregs;
  const greg_t target = registers[REG_RIP];
  if (target != reinterpret_cast<greg_t>(address))
    return false;
  // One byte back is inside the call.
  registers[REG_RIP] = *reinterpret_cast<const greg_t *>(registers[REG_RSP]) - 1;
  registers[REG_RSP] += 8;
  unwind();
  registers[REG_RSP] -= 8;
  registers[REG_RIP] = target;
  return true;
}

} // namespace hone::jit
