#include "agent/Process.h"

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>
#include <string_view>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace hone::native {

bool hasMainThreadEnded() {
  // glibc gives each thread such a list, and the kernel drops it when the thread ends. Unlike
  // /proc, this is always there, and takes no file descriptor that the program might expect to get.
  void *list = nullptr;
  size_t size = 0;
  return syscall(SYS_get_robust_list, getpid(), &list, &size) != 0 || !list;
}

bool isLoaded(const void *address) {
  dl_find_object file;
  return _dl_find_object(const_cast<void *>(address), &file) == 0;
}

bool hasAddressSpace() {
  constexpr rlim_t plenty = rlim_t(16) << 30;
  rlimit limit;
  return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur >= plenty;
}

char **copyEnvironment() {
  // An executable may have its own copy, which a deeply bound library's references pass over.
  auto *shared = static_cast<char ***>(dlsym(dlopen(nullptr, RTLD_LAZY), "environ"));
  char **variables = shared ? *shared : environ;
  size_t count = 0;
  while (variables && variables[count])
    ++count;
  auto **copy = static_cast<char **>(std::calloc(count + 1, sizeof(char *)));
  for (size_t from = 0, to = 0; copy && from < count; ++from)
    for (const std::string_view prefix : {"HONE_", "HOME=", "XDG_CACHE_HOME="})
      if (std::strncmp(variables[from], prefix.data(), prefix.size()) == 0)
        copy[to++] = strdup(variables[from]);
  return copy;
}

bool startQuietThread(void *(*body)(void *)) {
  sigset_t all;
  sigfillset(&all);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  // It mustn't inherit the priority of a real-time thread, nor pass that on to the compile threads.
  pthread_attr_setinheritsched(&attributes, PTHREAD_EXPLICIT_SCHED);
  pthread_attr_setschedpolicy(&attributes, SCHED_OTHER);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_t thread;
  const bool started = pthread_create(&thread, &attributes, body, nullptr) == 0;
  pthread_attr_destroy(&attributes);
  return started;
}

void lowerPriority() {
  // Enough that two such threads share one core before either joins a busy thread of the program's,
  // yet they still get on when every core is busy. On Linux this changes one thread alone.
  constexpr int niceness = 5;
  [[maybe_unused]] const int ignored = nice(niceness);
}

} // namespace hone::native
