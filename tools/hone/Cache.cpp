// hone cache
#include "CommandLine.h"

#include <cstdio>

namespace hone::command {

void manageCache(Words words) {
  constexpr Help help = {"Usage: hone cache info | clear [options]\n\n"
                         "Shows the cache's folder and size, or removes its entries.\n",
                         "  hone cache info\n"
                         "  hone cache clear --cache-dir=build/cache\n"};
  boost::program_options::options_description known;
  addCacheOptions(known);
  const std::optional<CommandLine> line = parseCommandLine(words, known, help);
  if (!line)
    return;
  if (line->rest.size() != 1)
    throw std::runtime_error("'hone cache' takes one action: info or clear");

  const std::string &action = line->rest.front();
  if (action == "info")
    std::fputs(describeCache(line->options).c_str(), stdout);
  else if (action == "clear")
    clearCache(line->options);
  else
    throw std::runtime_error("unknown action '" + action + "'" +
                             suggest(action, {"info", "clear"}));
}

} // namespace hone::command
