// Turns LLVM's fatal errors into ordinary ones.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace hone::jit {

/// Runs `work`, and returns an error if LLVM reported a fatal one meanwhile. No destructor in
/// `work` runs then, so the caller must abandon, not destroy, the LLVM objects that it was using.
/// `work` must hold no lock.
llvm::Error surviveFatalErrors(llvm::function_ref<void()> work);

/// Makes `surviveFatalErrors` survive crashes too, by installing signal handlers for the process.
/// A signal from anywhere else has the effect that it had before.
void surviveCrashes();

} // namespace hone::jit
