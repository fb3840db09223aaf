// What the agent asks of the process that it finds itself in.
#pragma once

namespace hone::native {

/// Whether the main thread has called `pthread_exit`, or it can't be told.
bool hasMainThreadEnded();

/// Whether an address is in some file. It takes no lock, which a fork could leave held for good.
bool isLoaded(const void *address);

/// Whether the JIT's reservations would leave the program all the room that it may count on.
bool hasAddressSpace();

/// The variables that hone reads, which are never freed. Only the host's threads may call this:
/// any other could race with `setenv`.
char **copyEnvironment();

/// Starts a detached thread that gets none of the program's signals.
bool startQuietThread(void *(*body)(void *));

/// Makes this thread, and those that it starts, give way to the program's.
void lowerPriority();

} // namespace hone::native
