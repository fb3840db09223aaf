// A function's IR or machine code, tier by tier.
#include "jit/Lookup.h"
#include "jit/inspect/Disassembler.h"
#include "runtime/report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace hone::runtime {
namespace {

Error printCode(raw_ostream &out, const Twine &title, const jit::CodeReport &code, Listing kind) {
  if (!code.entry)
    return Error::success();
  out << "; ---- " << title << " ----\n";
  if (kind == Listing::Ir) {
    out << code.ir << '\n';
    return code.ir.empty() ? createStringError("its IR is kept only with the option keep-ir")
                           : Error::success();
  }
  Expected<std::string> text = jit::disassemble(code.entry);
  if (text)
    out << *text << '\n';
  return text.takeError();
}

Error printFunction(raw_ostream &out, const Report &report, const jit::FunctionReport &function,
                    Listing kind) {
  const std::string name = demangle(function.name);
  if (function.tier == jit::Tier::Uncompiled && function.requested.empty())
    out << "; " << name << " has no code of its own: it has not been called\n";
  if (kind == Listing::Ir && function.versions.empty() && function.baseline.entry &&
      function.whyBaseline.empty())
    out << "; " << name << " is linked with the program's data, whose IR isn't kept\n";
  else if (Error error = printCode(out, name + ", baseline", function.baseline, kind))
    return error;
  for (const jit::VersionReport &version : function.versions) {
    std::string title = name + ", " + describePlace(version);
    title += version.variants.empty()
                 ? "optimized"
                 : "specialized on " + join(map_range(version.variants, describe), "; ");
    if (Error error = printCode(out, title, version.code, kind))
      return error;
  }
  for (const auto &code : function.requested)
    if (Error error = printCode(out, name + ", specialized on request", *code, kind))
      return error;
  if (const std::string callers = report.listInliners(function); !callers.empty())
    out << "; " << name << " is inlined into " << callers << '\n';
  return Error::success();
}

std::string withoutTemplateArguments(StringRef name) {
  // The brackets of `operator<` don't pair.
  const size_t end = name.find("operator");
  std::string plain;
  int depth = 0;
  for (const char letter : name.take_front(end)) {
    depth += letter == '<';
    if (!depth)
      plain += letter;
    depth -= letter == '>';
  }
  return plain + name.substr(end).str();
}

} // namespace

std::string withoutParameters(StringRef symbol) {
  std::string name;
  return nonMicrosoftDemangle(symbol, name, /*CanHaveLeadingDot=*/false, /*ParseParams=*/false)
             ? name
             : symbol.str();
}

bool isCalled(StringRef symbol, StringRef name) {
  // The versions of a multiversioned function have suffixes.
  const StringRef stem = symbol.split('.').first;
  auto fits = [&](StringRef whole) {
    return whole.consume_back(name) && (whole.empty() || whole.ends_with("::"));
  };
  const std::string bare = jit::withoutAbiTags(withoutParameters(stem));
  return symbol == name || stem == name || fits(bare) || fits(demangle(stem)) ||
         fits(jit::withoutAbiTags(demangle(stem))) || fits(withoutTemplateArguments(bare));
}

Error Report::checkFunction(StringRef name) const {
  if (any_of(library.functions,
             [&](const auto &function) { return isCalled(function.name, name); }))
    return Error::success();
  std::string suggestion;
  unsigned distance = 3;
  for (const jit::FunctionReport &function : library.functions) {
    const std::string candidate = withoutParameters(function.name);
    if (const unsigned own = name.edit_distance(candidate, true, distance); own < distance) {
      distance = own;
      suggestion = "; did you mean '" + candidate + "'?";
    }
  }
  return createStringError("no function is called '" + name + "'" + suggestion);
}

Expected<std::string> Report::list(StringRef name, Listing kind) const {
  if (Error error = checkFunction(name))
    return error;
  std::string text;
  raw_string_ostream out(text);
  for (const jit::FunctionReport &function : library.functions)
    if (isCalled(function.name, name))
      if (Error error = printFunction(out, *this, function, kind))
        return createStringError("cannot show '" + demangle(function.name) +
                                 "': " + toString(std::move(error)));
  return text;
}

} // namespace hone::runtime
