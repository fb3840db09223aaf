// Makes sense of a compiler's command line.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace hone::runtime {

enum class Language { C, Cxx, IRText, Bitcode };

/// A file that becomes one translation unit.
struct SourceInput {
  std::string name;
  Language language;
};

struct LinkInput {
  enum class Kind { File, Library, StaticLibrary };
  Kind kind;
  /// A path, or what followed `-l`.
  std::string name;
};

struct Arguments {
  static llvm::Expected<Arguments> parse(llvm::ArrayRef<std::string> words);

  bool uses(Language language) const;
  std::vector<std::string> compilerFlagsFor(Language language) const;

  std::string firstFile;
  std::vector<SourceInput> sources;
  std::vector<std::string> compilerFlags;
  /// In link order.
  std::vector<LinkInput> linkInputs;
  std::vector<std::string> libraryFolders;
  bool openMp = false;
  bool exportAll = false;
};

} // namespace hone::runtime
