// Turns the state of running functions into data for the report and the cache, and back.
#pragma once

#include "jit/tiering/FunctionState.h"

namespace hone::jit {

/// Leaves out the name and the file.
VersionReport summarizeForReport(const Version &version);
FunctionReport summarizeForReport(const FunctionState &function);
/// Adds the report of a function that stands for one of `function`'s loops, numbered from 1.
void addLoop(FunctionReport &function, unsigned loop, FunctionReport part);
void sortHottestFirst(std::vector<FunctionReport> &functions);

/// Leaves out the code that holds a wide value, and notes its site instead.
llvm::StringMap<FunctionRecord> summarizeForCache(const std::deque<FunctionState> &functions);

/// What an earlier run knew, or nothing if it didn't observe the function.
std::optional<Observations> recall(const FunctionRecord &record);

} // namespace hone::jit
