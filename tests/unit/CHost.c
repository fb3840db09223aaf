/* Shows that hone.h is C, and that the shortest host works. */
#include <hone/hone.h>

#include <string.h>

int squareThroughCApi(int value) {
  const char *source = "int square(int x) { return x * x; }";
  hone_runtime *runtime = NULL;
  hone_module *module = NULL;
  hone_inputs *inputs = hone_inputs_new();
  void *address = NULL;
  int result = -1;

  hone_error *error = hone_runtime_new(NULL, &runtime);
  if (!error)
    error = hone_inputs_add_buffer(inputs, "square.c", source, strlen(source));
  if (!error)
    error = hone_runtime_load(runtime, inputs, &module);
  if (!error)
    error = hone_module_lookup(module, "square", &address);
  if (!error)
    result = (__extension__(int (*)(int)) address)(value);

  hone_error_delete(error);
  hone_module_delete(module);
  hone_inputs_delete(inputs);
  hone_runtime_delete(runtime);
  return result;
}
