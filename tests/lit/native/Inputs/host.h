// For hosts of residues.c, which know nothing of hone.
#pragma once

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  void *handle;
  unsigned (*sumResidues)(unsigned);
  int *settled;
} Plugin;

static inline Plugin openPlugin(const char *path) {
  void *handle = dlopen(path, RTLD_NOW);
  if (!handle) {
    puts(dlerror());
    exit(1);
  }
  return (Plugin){handle, (unsigned (*)(unsigned))dlsym(handle, "sumResidues"),
                  (int *)dlsym(handle, "settled")};
}

static inline void callPlugin(Plugin plugin) {
  if (plugin.sumResidues(1000) != 9990072)
    abort();
}

static inline void settlePlugin(Plugin plugin) {
  do
    callPlugin(plugin);
  while (!*plugin.settled);
}
