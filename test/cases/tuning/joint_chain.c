// Poses a 2D skeleton of 12 joints from their parents, then skins four vertices to two joints each.
#include "../idioms/kernel.h"

typedef struct { float c, s, x, y; } Pose;
LANE {
#pragma clang fp contract(off)
  Pose world[12];
  world[0].c = 1.0f, world[0].s = 0.0f, world[0].x = (float)(in[0] & 255), world[0].y = (float)(in[0] >> 24);
  for (u32 j = 1; j < 12; j++) {
    Pose parent = world[all[j] % j];
    float s = (float)((int)(in[j] & 255) - 128) * 0.00390625f, c = 1.0f - 0.5f * s * s, bone = (float)(all[j] >> 28);
    Pose pose = {parent.c * c - parent.s * s, parent.s * c + parent.c * s, parent.x + parent.c * bone, parent.y + parent.s * bone};
    world[j] = pose;
  }
  for (int v = 0; v < 4; v++) {
    u32 packed = in[12 + v];
    Pose a = world[(packed & 255) % 12], b = world[(packed >> 8 & 255) % 12];
    float w = (float)(packed >> 16 & 255) * 0.00390625f, x = (float)(packed >> 24 & 15), y = (float)(packed >> 28);
    out[2 * v] = (int)(256.0f * (w * (a.c * x - a.s * y + a.x) + (1.0f - w) * (b.c * x - b.s * y + b.x)));
    out[2 * v + 1] = (int)(256.0f * (w * (a.s * x + a.c * y + a.y) + (1.0f - w) * (b.s * x + b.c * y + b.y)));
  }
}
