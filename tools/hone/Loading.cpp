#include "Loading.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

namespace po = boost::program_options;

namespace hone::command {
namespace {

bool wantsColour() {
  const char *terminal = std::getenv("TERM");
  const char *noColour = std::getenv("NO_COLOR");
  return terminal && std::strcmp(terminal, "dumb") != 0 && !(noColour && *noColour) &&
         isatty(STDERR_FILENO);
}

} // namespace

void addEngineOptions(po::options_description &known) {
  auto add = known.add_options();
  add("tiering", po::value<std::string>()->value_name("MODE"),
      "adaptive (the default), baseline, optimized or stress");
  add("cpu", po::value<std::string>()->value_name("NAME"), "behave as on an older CPU");
  add("threads", po::value<std::string>()->value_name("N"),
      "the most threads that compile; 1 does nothing in the background");
  add("code-limit", po::value<std::string>()->value_name("SIZE"),
      "stop optimizing once there is this much machine code");
  add("no-cache", "neither read nor write the cache");
  addCacheOptions(known);
}

Inputs makeInputs(const CommandLine &line) {
  Inputs inputs;
  if (wantsColour())
    inputs.addArguments({"-fcolor-diagnostics"});
  inputs.addArguments(line.rest);
  return inputs;
}

void printFailure(const std::exception &error, const char *prefix) {
  const auto *failure = dynamic_cast<const Error *>(&error);
  if (!failure || !printDiagnostics(failure->diagnostics()))
    dprintf(STDERR_FILENO, "%s: %s\n", prefix, error.what());
}

} // namespace hone::command
