/* Duktape, a 100,000-line JavaScript engine (Debian: duktape-dev). Evaluates argv[1], or a mixed
 * workload. */
#include "/usr/share/duktape/duktape.c" // NOLINT(bugprone-suspicious-include)

#include "../scale.h"

static const char workload[] =
    "function fib(n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }\n"
    "var total = fib(scale < 1 ? 22 : 29), seed = 7, rows = [];\n"
    "for (var i = 0; i < 40000 * scale; i++) { seed = seed * 48271 % 2147483647; rows.push({id: i, "
    "name: 'n' + seed}); }\n"
    "for (var round = 0; round < 3; round++) {\n"
    "  rows.sort(function (a, b) { return round % 2 ? a.id % 977 - b.id % 977 || a.id - b.id : "
    "a.name < b.name ? -1 : 1; });\n"
    "  var text = JSON.stringify(rows);\n"
    "  total += JSON.parse(text)[round].id + text.replace(/n[0-9]*7\"/g, '\"').length;\n"
    "}\n"
    "total";

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
  duk_push_number(context, 1.0 * SCALE);
  duk_put_global_string(context, "scale");
  int failed = duk_peval_string(context, argc > 1 ? argv[1] : workload);
  puts(duk_safe_to_string(context, -1));
  duk_destroy_heap(context);
  return failed;
}
