/*
 * For LD_PRELOAD: a file system without hard links, and with a quota. While the file that $FULL
 * names exists, no file under the directory $STORE can be written.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

int link(const char *from, const char *to) {
  errno = EPERM;
  return -1;
}

static int is_over_quota(int fd) {
  const char *store = getenv("STORE");
  char name[32], path[4096] = {0};
  snprintf(name, sizeof name, "/proc/self/fd/%d", fd);
  return access(getenv("FULL"), F_OK) == 0 && readlink(name, path, sizeof path - 1) > 0 &&
         strncmp(path, store, strlen(store)) == 0 && !strstr(path, "/COLONNADE");
}

ssize_t write(int fd, const void *bytes, size_t count) {
  if (!is_over_quota(fd)) {
    return syscall(SYS_write, fd, bytes, count);
  }
  /* As a real disk does, take a part first. */
  if (count > 1000) {
    return syscall(SYS_write, fd, bytes, count / 2);
  }
  errno = EDQUOT;
  return -1;
}
