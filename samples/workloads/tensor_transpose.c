/* Permutes a tensor's axes as array libraries do: rank, shape, strides and item size are data. */
#include "workload.h"

typedef struct {
  int rank;
  size_t item_size, shape[4], strides[4];
} View;

static void copy_view(const View *view, const char *source, char *target, size_t items) {
  for (size_t item = 0; item < items; item++) {
    size_t rest = item, offset = 0;
    for (int axis = view->rank - 1; axis >= 0; axis--) {
      offset += rest % view->shape[axis] * view->strides[axis];
      rest /= view->shape[axis];
    }
    memcpy(target + item * view->item_size, source + offset * view->item_size, view->item_size);
  }
}

int main(int argc, char **argv) {
  size_t height = SETTING(1, 48), width = SETTING(2, 64), channels = SETTING(3, 3);
  /* From interleaved pixels to one plane for each channel. */
  View planar = {
      SETTING(5, 3), SETTING(4, 2), {channels, height, width}, {1, width * channels, channels}};
  size_t items = height * width * channels, size = items * planar.item_size;
  char *source = (char *)random_bytes(size), *target = malloc(size);
  for (size_t image = 0; image < 16000 * SCALE; image++) {
    copy_view(&planar, source, target, items);
    source[image % size] ^= target[image * 5 % size];
  }
  print_checksum(target, size);
}
