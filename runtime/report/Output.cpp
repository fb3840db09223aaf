#include "runtime/report/Output.h"

#include "runtime/report/Trace.h"

#include <unistd.h>

using namespace llvm;

namespace hone::runtime {
namespace {

Error writeFile(StringRef path, StringRef text) {
  std::error_code error;
  raw_fd_ostream stream(path, error);
  return error ? errorCodeToError(error) : writeAndCheck(stream, text);
}

void printIfFailed(const std::string &path, Error error) {
  if (error)
    printOnStderr("hone: cannot write '" + path + "': " + toString(std::move(error)) + "\n");
}

} // namespace

Error writeAndCheck(raw_fd_ostream &stream, StringRef text) {
  stream << text;
  stream.flush();
  const std::error_code error = stream.error();
  stream.clear_error();
  return errorCodeToError(error);
}

void printOnStderr(StringRef text) {
  raw_fd_ostream stream(STDERR_FILENO, /*shouldClose=*/false);
  consumeError(writeAndCheck(stream, text));
}

void writeReport(const Settings &settings, function_ref<Report()> makeReport) {
  if (settings.trace)
    printIfFailed(settings.trace->path, settings.trace->flush());
  // The function may be another module's.
  auto list = [&](const std::string &name, Listing kind) {
    if (!name.empty())
      printOnStderr(expectedToOptional(makeReport().list(name, kind)).value_or(""));
  };
  list(settings.printIr, Listing::Ir);
  list(settings.printAssembly, Listing::Assembly);
  if (settings.report && settings.reportFile.empty())
    printOnStderr(makeReport().toText());
  else if (settings.report)
    printIfFailed(settings.reportFile, writeFile(settings.reportFile, makeReport().toJson()));
}

} // namespace hone::runtime
