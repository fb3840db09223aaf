// What the agent asks of the process that it finds itself in.
#pragma once

#include <cstdint>

namespace hone::native {

/// Whether the main thread has called `pthread_exit`, or it can't be told.
bool hasMainThreadEnded();

/// How many files have been unloaded so far.
uint64_t countUnloads();

/// The variables that hone reads, which are never freed. Only the host's threads may call this:
/// any other could race with `setenv`.
char **copyEnvironment();

/// Starts a detached thread that gets none of the program's signals.
bool startQuietThread(void *(*body)(void *));

/// Makes this thread, and those that it starts, give way to the program's.
void lowerPriority();

} // namespace hone::native
