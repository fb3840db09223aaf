// What the fragments of code in the docs take for granted. It is only ever parsed.
#pragma once

#include <hone/hone.hpp>

#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

struct Node {
  int operation;
};

extern hone::Runtime runtime;
extern hone::Module module;
extern hone::Function<long(const Node *, const int *, long)> countMatches;
extern std::vector<Node> nodes;
extern std::string text;
extern const float *in;
extern float *out;
extern const int *rows;
extern long count;
extern int window;

void log_line(const char *line);
void show(unsigned line, unsigned column, const std::string &message);
