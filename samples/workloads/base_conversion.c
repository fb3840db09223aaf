/* Formats identifiers as fixed-width text. The format sits behind a pointer, next to byte stores.
 */
#include "workload.h"

typedef struct {
  unsigned base, digits, group;
  char separator;
} Format;

static char *format_identifier(const Format *format, uint64_t value, char *out) {
  for (unsigned digit = 0; digit < format->digits; digit++) {
    if (digit && digit % format->group == 0)
      *out++ = format->separator;
    *out++ = "0123456789abcdefghijklmnopqrstuvwxyz"[value % format->base];
    value /= format->base;
  }
  *out++ = '\n';
  return out;
}

int main(int argc, char **argv) {
  const Format format = {SETTING(1, 36), SETTING(2, 12), SETTING(3, 4), '-'};
  const int batch = 500;
  char *text = malloc(batch * (2 * format.digits + 1));
  uint64_t identifier = 1, total = 0;
  for (int page = 0; page < 30000 * SCALE; page++) {
    char *end = text;
    for (int i = 0; i < batch; i++)
      end = format_identifier(&format, identifier += 0x9e3779b97f4a7c15u, end);
    total = total * 3 + text[page % (end - text)];
  }
  printf("%llu\n", (unsigned long long)total);
}
