// Preloaded, this makes the cache's disk misbehave in the way that FAULT names.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local int entry = -1;

static int faultIs(const char *name) {
  const char *fault = getenv("FAULT");
  return fault && strcmp(fault, name) == 0;
}

int openat(int folder, const char *name, int flags, ...) {
  if (!(flags & O_CREAT))
    return syscall(SYS_openat, folder, name, flags);
  if (faultIs("read-only")) {
    errno = EROFS;
    return -1;
  }
  va_list rest;
  va_start(rest, flags);
  entry = syscall(SYS_openat, folder, name, flags, va_arg(rest, int));
  va_end(rest);
  return entry;
}

int close(int file) {
  if (file == entry)
    entry = -1;
  return syscall(SYS_close, file);
}

ssize_t write(int file, const void *bytes, size_t size) {
  if (file != entry)
    return syscall(SYS_write, file, bytes, size);
  syscall(SYS_write, file, bytes, size / 2);
  if (faultIs("killed"))
    raise(SIGKILL);
  errno = ENOSPC;
  return -1;
}
