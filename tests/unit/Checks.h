#pragma once

#include <doctest/doctest.h>
#include <hone/hone.hpp>

#define CHECK_FAILS(call, cause) CHECK_THROWS_WITH_AS(call, doctest::Contains(cause), hone::Error)

/// One C file in memory.
inline hone::Inputs sourceOf(const std::string &text) {
  hone::Inputs inputs;
  inputs.addBuffer("source.c", text);
  return inputs;
}
