#include "jit/SignalContext.h"

#include <cerrno>

namespace hone::jit {

const void *interruptedInstruction(const ucontext_t &context) {
  return reinterpret_cast<const void *>(context.uc_mcontext.gregs[REG_RIP]);
}

const char *interruptedStack(const ucontext_t &context) {
  return reinterpret_cast<const char *>(context.uc_mcontext.gregs[REG_RSP]);
}

bool wasWaiting(const ucontext_t &context) {
  // `syscall` leaves its return address in RCX.
  const greg_t *registers = context.uc_mcontext.gregs;
  return registers[REG_RAX] == -EINTR && registers[REG_RCX] == registers[REG_RIP];
}

} // namespace hone::jit
