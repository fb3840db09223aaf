// Where reports go.
#pragma once

#include "runtime/Settings.h"
#include "runtime/report/Report.h"

namespace hone::runtime {

/// It goes around stdio, whose streams the program may have closed or made wide.
void printOnStderr(llvm::StringRef text);

/// Writes a report if the settings ask for one.
void writeReport(const Settings &settings, llvm::function_ref<Report()> makeReport);

} // namespace hone::runtime
