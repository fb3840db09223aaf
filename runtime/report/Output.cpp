#include "runtime/report/Output.h"

#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

Error writeAndCheck(raw_fd_ostream &stream, StringRef text) {
  stream << text;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return errorCodeToError(error);
}

Error writeFile(StringRef path, StringRef text) {
  std::error_code error;
  raw_fd_ostream stream(path, error);
  return error ? errorCodeToError(error) : writeAndCheck(stream, text);
}

} // namespace

void printOnStderr(StringRef text) {
  raw_fd_ostream stream(STDERR_FILENO, /*shouldClose=*/false);
  consumeError(writeAndCheck(stream, text));
}

void writeReport(const Settings &settings, function_ref<Report()> makeReport) {
  if (!settings.report)
    return;
  if (settings.reportFile.empty())
    printOnStderr(makeReport().toText());
  else if (Error error = writeFile(settings.reportFile, makeReport().toJson()))
    printOnStderr("hone: cannot write '" + settings.reportFile +
                  "': " + toString(std::move(error)) + "\n");
}

} // namespace hone::runtime
