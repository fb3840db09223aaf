/* The least that a C host does: load a file, find a function and call it.
 *
 *   cc host.c $(pkg-config --cflags --libs hone) && ./a.out square.c */
#include <hone/hone.h>

#include <stdio.h>
#include <stdlib.h>

static void check(hone_error *error) {
  if (error) {
    fprintf(stderr, "%s\n", hone_error_message(error));
    hone_error_delete(error);
    exit(EXIT_FAILURE);
  }
}

int main(int argc, char **argv) {
  hone_inputs *inputs = hone_inputs_new();
  for (int index = 1; index < argc; ++index)
    check(hone_inputs_add_argument(inputs, argv[index]));

  hone_runtime *runtime;
  hone_module *module;
  int (*square)(int);
  check(hone_runtime_new(NULL, &runtime));
  check(hone_runtime_load(runtime, inputs, &module));
  check(hone_module_lookup_function(module, "square", "i32(i32)", (void **)&square));
  printf("12 squared is %d\n", square(12));

  hone_module_delete(module);
  hone_runtime_delete(runtime);
  hone_inputs_delete(inputs);
  return EXIT_SUCCESS;
}
