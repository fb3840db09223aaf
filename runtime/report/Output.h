// Where reports go.
#pragma once

#include "runtime/Settings.h"
#include "runtime/report/Report.h"

#include "llvm/Support/raw_ostream.h"

namespace hone::runtime {

/// It goes around stdio, whose streams the program may have closed or made wide.
void printOnStderr(llvm::StringRef text);

llvm::Error writeAndCheck(llvm::raw_fd_ostream &stream, llvm::StringRef text);

/// Writes what the settings ask for: the trace, listings and a report.
void writeReport(const Settings &settings, llvm::function_ref<Report()> makeReport);

} // namespace hone::runtime
