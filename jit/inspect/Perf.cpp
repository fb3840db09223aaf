#include "jit/inspect/Perf.h"

#include "jit/inspect/DebugObject.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ExecutionEngine/Orc/Shared/PerfSharedStructs.h"
#include "llvm/ExecutionEngine/Orc/TargetProcess/JITLoaderPerf.h"

#include <atomic>
#include <fcntl.h>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::orc::shared;

// ORC's PerfSupportPlugin opens and closes the process's one dump with each LLJIT, and there is one
// of those for each program. So this talks to the writer behind it.

namespace hone::jit {
namespace {

std::atomic<pid_t> profiledProcess = 0;
std::atomic<uint64_t> nextCodeIndex = 0;

/// It isn't kept open, since the program may close any descriptor.
Error appendToMap(StringRef text, bool startAfresh) {
  const std::string path = "/tmp/perf-" + itostr(getpid()) + ".map";
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (file < 0)
    return createFileError(path, errnoAsErrorCode());
  struct stat status = {};
  // Anyone could have left a file of that name.
  errno = EPERM;
  const bool isWritten = fstat(file, &status) == 0 && status.st_uid == geteuid() &&
                         status.st_nlink == 1 && (!startAfresh || ftruncate(file, 0) == 0) &&
                         write(file, text.data(), text.size()) == ssize_t(text.size());
  const std::error_code cause = errnoAsErrorCode();
  close(file);
  return isWritten ? Error::success() : createFileError(path, cause);
}

template <typename... Packed, typename... Arguments>
Error callWriter(CWrapperFunctionBuffer (*function)(const char *, size_t),
                 const Arguments &...arguments) {
  return cantFail(WrapperFunctionCall::Create<SPSArgList<Packed...>>(
                      orc::ExecutorAddr::fromPtr(function), arguments...))
      .runWithSPSRetErrorMerged();
}

/// Every record starts with its kind, its size and a time.
constexpr size_t recordHeaderSize = 16;

orc::PerfJITDebugInfoRecord describeLines(uint64_t address, uint64_t size, DILineInfoTable lines) {
  // perf takes the last line to end where it starts.
  lines.push_back({address + size, lines.back().second});
  orc::PerfJITDebugInfoRecord record{
      {orc::PerfJITRecordType::JIT_CODE_DEBUG_INFO, recordHeaderSize + 16}, address, {}};
  for (const auto &[start, line] : lines) {
    record.Entries.push_back({start, line.Line, 0, line.FileName});
    record.Prefix.TotalSize += 16 + line.FileName.size() + 1;
  }
  return record;
}

} // namespace

Error startPerf() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (profiledProcess)
    return Error::success();
  Error error = appendToMap("", /*startAfresh=*/true);
  if (!error)
    error = callWriter(llvm_orc_registerJITLoaderPerfStart);
  if (error)
    return createStringError("cannot write perf's files: " +
                             StringRef(toString(std::move(error))).trim());
  profiledProcess = getpid();
  return Error::success();
}

bool isPerfOn() { return profiledProcess && profiledProcess == getpid(); }

void showToPerf(uint64_t address, uint64_t size, StringRef name, const DebugObject *debugObject) {
  // A name that can't be written costs a profile that name, and the program nothing.
  consumeError(appendToMap(
      (Twine::utohexstr(address) + " " + Twine::utohexstr(size) + " " + name + "\n").str(),
      /*startAfresh=*/false));

  orc::PerfJITRecordBatch batch{};
  if (debugObject)
    if (const DILineInfoTable lines = debugObject->findLines(address, size); !lines.empty())
      batch.DebugInfoRecords.push_back(describeLines(address, size, lines));
  const uint32_t totalSize = recordHeaderSize + 40 + name.size() + 1 + size;
  batch.CodeLoadRecords.push_back({.Prefix = {orc::PerfJITRecordType::JIT_CODE_LOAD, totalSize},
                                   .Pid = 0,
                                   .Tid = 0,
                                   .Vma = address,
                                   .CodeAddr = address,
                                   .CodeSize = size,
                                   .CodeIndex = nextCodeIndex++,
                                   .Name = name.str()});
  consumeError(callWriter<SPSPerfJITRecordBatch>(llvm_orc_registerJITLoaderPerfImpl, batch));
}

} // namespace hone::jit
