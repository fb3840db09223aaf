// Checks thread-local variables whose initial values are addresses of data and functions.
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
static int numbers[] = {10, 20, 30};
static int twice(int x) { return 2 * x; }
_Thread_local int *cursor = &numbers[1];
_Thread_local const char *name = "initial";
static _Thread_local struct {
  int (*own)(int), (*library)(int);
} operations = {twice, abs};
static void *show(void *argument) {
  printf("%s %d %d same %d\n", name, operations.own(*cursor), operations.library(-4),
         operations.own == twice);
  name = "changed";
  cursor++;
  operations.own = abs;
  return argument;
}
int main(void) {
  show(NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, show, NULL);
  pthread_join(thread, NULL);
  show(NULL);
  return 0;
}
