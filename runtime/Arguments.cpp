#include "runtime/Arguments.h"

#include "clang/Options/Options.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace flags = clang::options;

namespace hone::runtime {
namespace {

const opt::Visibility clangFlags(flags::ClangOption);

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

/// Whether the flag only shapes the IR or the diagnostics. The others ask for another kind of
/// output, for passes and libraries that the JIT doesn't have, or change the whole process.
bool isCompilerFlag(const opt::Option &option) {
  StringRef name = option.getUnaliasedOption().getPrefixedName();
  return startsWithAny(name, {"-I", "-D", "-U", "-i", "-std=", "-ansi", "-pedantic", "-g", "-w",
                              "-W", "-f", "-m", "-pthread", "-nostdinc", "-pipe", "-Xclang",
                              "--sysroot", "--embed-dir"}) &&
         !option.matches(flags::OPT_Action_Group) &&
         !startsWithAny(name, {"-fsanitize=", "-fprofile", "-fcoverage-mapping", "-fplugin",
                               "-fpass-plugin", "-ftime-", "-mllvm"});
}

std::optional<Language> languageOfFile(StringRef path) {
  auto language = StringSwitch<std::optional<Language>>(sys::path::extension(path))
                      .Case(".c", Language::C)
                      .CasesLower({".cpp", ".cc", ".cxx", ".c++"}, Language::Cxx)
                      .Case(".C", Language::Cxx)
                      .CaseLower(".ll", Language::IRText)
                      .CaseLower(".bc", Language::Bitcode)
                      .Default(std::nullopt);
  // An object file that was built with -flto is bitcode.
  file_magic magic;
  if (path.ends_with(".o") && !identify_magic(path, magic) && magic == file_magic::bitcode)
    return Language::Bitcode;
  return language;
}

Error unknownFlag(StringRef flag) {
  std::string nearest;
  if (clang::getDriverOptTable().findNearest(flag, nearest, clangFlags) > 1)
    return createStringError("unknown option '" + flag + "'");
  return createStringError("unknown option '" + flag + "'; did you mean '" + nearest + "'?");
}

/// Holds the flags that apply to the files after them.
class Parser {
public:
  Error add(const opt::Arg &argument, const opt::ArgList &all);

  Arguments result;

private:
  Error addFile(StringRef path);
  Error setLanguage(StringRef name);
  Error addLinkerFlag(StringRef flag);

  std::optional<Language> forcedLanguage;
  LinkInput::Kind libraryKind = LinkInput::Kind::Library;
  bool skipLinkerFlag = false;
};

Error Parser::addFile(StringRef path) {
  if (result.firstFile.empty())
    result.firstFile = path;
  if (std::optional<Language> language = forcedLanguage ? forcedLanguage : languageOfFile(path))
    result.sources.push_back({path.str(), *language});
  else if (path == "-")
    return createStringError("standard input needs a language: put -x c, -x c++ or -x ir first");
  else
    result.linkInputs.push_back({LinkInput::Kind::File, path.str()});
  return Error::success();
}

Error Parser::setLanguage(StringRef name) {
  forcedLanguage = StringSwitch<std::optional<Language>>(name)
                       .Case("c", Language::C)
                       .Case("c++", Language::Cxx)
                       .Case("ir", Language::IRText)
                       .Default(std::nullopt);
  if (!forcedLanguage && name != "none")
    return createStringError("-x: '" + name + "' is not c, c++, ir or none");
  return Error::success();
}

Error Parser::addLinkerFlag(StringRef flag) {
  if (std::exchange(skipLinkerFlag, false))
    return Error::success();
  if (flag == "-E" || flag == "--export-dynamic" || flag == "-export-dynamic")
    result.exportAll = true;
  else if (flag == "-Bstatic")
    libraryKind = LinkInput::Kind::StaticLibrary;
  else if (flag == "-Bdynamic")
    libraryKind = LinkInput::Kind::Library;
  // The rest change nothing here: libraries are opened by their full paths, and any archive can
  // define any symbol.
  else if (flag == "-rpath" || flag == "-z")
    skipLinkerFlag = true;
  else if (!startsWithAny(flag, {"-rpath=", "-O", "--as-needed", "--no-as-needed", "--start-group",
                                 "--end-group", "--gc-sections"}))
    return createStringError("the linker option '" + flag + "' is not supported");
  return Error::success();
}

Error Parser::add(const opt::Arg &argument, const opt::ArgList &all) {
  const opt::Option &option = argument.getOption();
  switch (option.getID()) {
  case flags::OPT_INPUT:
    return addFile(argument.getValue());
  case flags::OPT_UNKNOWN:
    return unknownFlag(argument.getAsString(all));
  case flags::OPT_x:
    return setLanguage(argument.getValue());
  case flags::OPT_l:
    result.linkInputs.push_back({libraryKind, argument.getValue()});
    return Error::success();
  case flags::OPT_L:
    result.libraryFolders.emplace_back(argument.getValue());
    return Error::success();
  case flags::OPT_rdynamic:
    result.exportAll = true;
    return Error::success();
  case flags::OPT_Wl_COMMA:
  case flags::OPT_Xlinker:
    for (StringRef flag : argument.getValues())
      if (Error error = addLinkerFlag(flag))
        return error;
    return Error::success();
  case flags::OPT_Ofast:
    result.compilerFlags.emplace_back("-ffast-math");
    return Error::success();
  case flags::OPT_fopenmp:
  case flags::OPT_fopenmp_EQ:
  case flags::OPT_fno_openmp:
    result.openMp = !option.matches(flags::OPT_fno_openmp);
    break;
  default:
    break;
  }
  // The JIT decides how far to optimize, and always does so across files.
  if (option.matches(flags::OPT_O_Group) || option.matches(flags::OPT_flto_EQ))
    return Error::success();
  if (!isCompilerFlag(option))
    return createStringError("the option '" + argument.getAsString(all) + "' is not supported");
  opt::ArgStringList words;
  argument.render(all, words);
  append_range(result.compilerFlags, words);
  return Error::success();
}

} // namespace

Expected<Arguments> Arguments::parse(ArrayRef<std::string> words) {
  SmallVector<const char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(word.c_str());
  unsigned incomplete = 0;
  unsigned missingValues = 0;
  const opt::InputArgList all =
      clang::getDriverOptTable().ParseArgs(pointers, incomplete, missingValues, clangFlags);
  if (missingValues)
    return createStringError("the option '" + words[incomplete] + "' needs a value");

  Parser parser;
  for (const opt::Arg *argument : all)
    if (Error error = parser.add(*argument, all))
      return error;
  if (parser.result.firstFile.empty())
    return createStringError("no input files");
  return std::move(parser.result);
}

bool Arguments::uses(Language language) const {
  return any_of(sources, [&](const SourceInput &source) { return source.language == language; });
}

std::vector<std::string> Arguments::compilerFlagsFor(Language language) const {
  std::vector<std::string> chosen = compilerFlags;
  // One command line serves both languages here, so each takes only its own standard.
  if (uses(Language::C) && uses(Language::Cxx))
    llvm::erase_if(chosen, [&](StringRef flag) {
      return flag.starts_with("-std=") && flag.contains("++") != (language == Language::Cxx);
    });
  return chosen;
}

} // namespace hone::runtime
