// A host for the plugin in format-*.s, which is residues.c and a loop that ends once it has settled.
#include "host.h"

int main(void) {
  const Plugin plugin = openPlugin("./plugin.so");
  settlePlugin(plugin);
  return ((int (*)(unsigned))dlsym(plugin.handle, "spin"))(7);
}
