/* A packet filter that interprets one of its built-in rule lists, chosen at start-up. */
#include "workload.h"

typedef enum { LOAD, MASK, REMAINDER, REJECT_BELOW, REJECT_EQUAL, ADD_TO_SCORE } Operation;

typedef struct {
  Operation operation;
  uint32_t operand;
} Rule;

typedef struct {
  const Rule *rules;
  int count;
} Policy;

static const Rule sampling[] = {
    {LOAD, 0},           {MASK, 0xff},      {REJECT_BELOW, 2}, {LOAD, 2},     {REMAINDER, 1000},
    {REJECT_EQUAL, 443}, {ADD_TO_SCORE, 3}, {LOAD, 3},         {MASK, 0xfff}, {ADD_TO_SCORE, 1}};
static const Rule strict[] = {{LOAD, 1}, {REJECT_BELOW, 1u << 31}, {ADD_TO_SCORE, 1}};
static const Policy policies[] = {{sampling, sizeof sampling / sizeof *sampling},
                                  {strict, sizeof strict / sizeof *strict}};

static uint32_t score(const Rule *rules, int count, const uint32_t *packet) {
  uint32_t value = 0, total = 0;
  for (const Rule *rule = rules; rule < rules + count; rule++)
    switch (rule->operation) {
    case LOAD:
      value = packet[rule->operand];
      break;
    case MASK:
      value &= rule->operand;
      break;
    case REMAINDER:
      value %= rule->operand;
      break;
    case REJECT_BELOW:
      if (value < rule->operand)
        return 0;
      break;
    case REJECT_EQUAL:
      if (value == rule->operand)
        return 0;
      break;
    case ADD_TO_SCORE:
      total += value * rule->operand;
      break;
    }
  return total;
}

int main(int argc, char **argv) {
  const Policy policy = policies[SETTING(1, 0) != 0];
  const int packets = 3000, words = 4;
  uint32_t *traffic = (uint32_t *)random_bytes(packets * words * sizeof *traffic), total = 0;
  for (int burst = 0; burst < 20000 * SCALE; burst++) {
    traffic[burst % (packets * words)] += total;
    for (int i = 0; i < packets; i++)
      total += score(policy.rules, policy.count, traffic + i * words);
  }
  printf("%u\n", total);
}
