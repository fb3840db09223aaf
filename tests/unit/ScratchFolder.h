#pragma once

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

/// A new, private folder that is removed with everything in it.
class ScratchFolder {
public:
  ScratchFolder() : folder(std::filesystem::temp_directory_path() / "hone-test-XXXXXX") {
    if (!mkdtemp(folder.data())) {
      std::perror("mkdtemp");
      std::abort();
    }
  }
  ScratchFolder(const ScratchFolder &) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  const std::string &path() const { return folder; }

  /// Returns the file's path.
  std::string write(const std::string &name, const std::string &contents) const {
    std::string file = folder + "/" + name;
    std::ofstream(file) << contents;
    return file;
  }

private:
  std::string folder;
};
