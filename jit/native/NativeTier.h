// The code that a function has from its binary.
#pragma once

#include "jit/native/Image.h"
#include "jit/tiering/SampleRing.h"

namespace hone::jit {

struct Symbol;

/// It takes the place of baseline code, which such a function runs only while it is profiled.
struct NativeTier {
  /// Sends the binary's own calls to the function's stub, or to the code that is behind it now.
  void redirect(void *target) const { image.redirect(site, target); }

  // The hooks call the next three, so they take no lock. While those run, the binary is loaded.

  void beginProfile(void *baseline) const { storeRelaxed(*fallbackSlot, baseline); }
  /// Call it when the code behind the stub is about to change.
  void followStub() const { storeRelaxed(*site.slot, stub); }
  void endProfile(bool hasOptimizedCode) const {
    storeRelaxed(*fallbackSlot, code);
    if (native::Gate closed = native::Gate::Closed; !hasOptimizedCode)
      __atomic_store(site.gate, &closed, __ATOMIC_RELAXED);
  }
  bool isProfiling() const { return loadRelaxed(*fallbackSlot) != code; }

  /// The function whose site it is, and the number of the loop, or 0 for the entry.
  const Symbol &function;
  unsigned loop;
  Image &image;
  const Image::Site &site;
  /// Counts a call and runs it natively. For a loop, it hands the loop back.
  void *code;
  void *stub = nullptr;
  /// Takes the calls that no version takes, to `code` or to baseline code.
  void *fallback = nullptr;
  void **fallbackSlot = nullptr;
};

} // namespace hone::jit
