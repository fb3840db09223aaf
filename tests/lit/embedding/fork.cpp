// A child that is forked during a specialization has the code, and can ask for more.
// UNSUPPORTED: sanitizer
// RUN: %clangxx %s %embedding -o %t
// RUN: %t

#include <hone/hone.hpp>

#include <sys/wait.h>
#include <unistd.h>

int main() {
  const hone::Module module =
      hone::Runtime().loadBuffer("a.c", "int twice(int x) { return 2 * x; }");
  const auto twice = module.function<int(int)>("twice");
  const auto pending = twice.specializeInBackground(1);
  if (fork() == 0) {
    pending.wait();
    return pending(1) + twice.specialize(20)(20);
  }
  int status = 0;
  wait(&status);
  return WIFEXITED(status) && WEXITSTATUS(status) == 42 && pending(1) == 2 ? 0 : 1;
}
