// Finds the native code that is worth replacing, by letting it count for a moment now and then.
#pragma once

#include "jit/native/Image.h"
#include "jit/tiering/FunctionState.h"

namespace hone::jit {

class Survey {
public:
  enum class Status { Closed, Open, Queued };
  using StatusOf = llvm::function_ref<Status(size_t site)>;

  struct Finding {
    size_t site;
    /// An estimate for all the time since the last findings.
    uint64_t work;
    uint64_t workPerPass;
    /// Whether it has done enough of late to pay for a compile.
    bool isHot;
  };

  /// The sites are counting already.
  explicit Survey(Image &image) : image(image), heat(image.sites.size()) {}

  /// Starts or ends a count. At its end, it gives the site that would take over most of each
  /// function's work, among those that aren't closed, the most rewarding first.
  std::vector<Finding> step(StatusOf statusOf);

  /// Until the next step.
  Clock::duration wait() const;

private:
  std::vector<Finding> choose(llvm::ArrayRef<uint32_t> counts, StatusOf statusOf) const;

  Image &image;
  const Clock::time_point began = Clock::now();
  Clock::time_point countBegan = began, lastFindings = began;
  bool isCounting = true;
  /// For each site.
  std::vector<double> heat;
};

} // namespace hone::jit
