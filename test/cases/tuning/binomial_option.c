// Prices an American put by walking back through a binomial tree of up to 40 steps.
#include "../idioms/kernel.h"

LANE {
#pragma clang fp contract(off)
  float value[41], lowest = 50.0f + (float)(in[0] % 100), strike = 60.0f + (float)(in[1] % 80);
  const float up = 1.03125f, down = 0.969697f, p = 0.51f, discount = 0.999f;
  int steps = 16 + all[0] % 25;
  for (int i = 0; i < steps; i++) lowest *= down;
  float price = lowest;
  for (int j = 0; j <= steps; j++, price *= up * up) value[j] = strike > price ? strike - price : 0.0f;
  for (int i = steps - 1; i >= 0; i--) {
    price = lowest *= up;
    for (int j = 0; j <= i; j++, price *= up * up) {
      float hold = discount * (p * value[j + 1] + (1.0f - p) * value[j]), exercise = strike - price;
      value[j] = hold > exercise ? hold : exercise;
    }
  }
  out[0] = (u32)(value[0] * 65536.0f);
}
