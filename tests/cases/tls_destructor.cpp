// Checks that thread_local destructors run at thread exit, and for the main thread before static
// destructors.
#include <cstdio>
#include <thread>
struct Note {
  const char *who;
  ~Note() { std::printf("end %s\n", who); }
};
Note global{"static"};
thread_local Note mine{"unset"};
int main() {
  mine.who = "main thread";
  std::thread([] { mine.who = "worker"; }).join();
  std::puts("main returns");
}
