// Steps a ray through a procedural voxel grid, along whichever axis has the nearest cell wall.
#include "../idioms/kernel.h"

typedef struct { int cell, step; u32 next, delta; } Axis;
LANE {
  Axis axis[3];
  for (int a = 0; a < 3; a++) {
    axis[a].cell = in[a] & 31;
    axis[a].step = in[a + 3] >> 31 ? -1 : 1;
    axis[a].delta = 256 + (in[a + 3] & 4095);
    axis[a].next = axis[a].delta * (in[a] >> 24) >> 8;
  }
  u32 face = 0, travelled = 0, hit = 0;
  while (!hit) {
    face = axis[0].next < axis[1].next ? 0 : 1;
    if (axis[2].next < axis[face].next) face = 2;
    travelled = axis[face].next;
    axis[face].next += axis[face].delta;
    axis[face].cell += axis[face].step;
    if ((u32)axis[face].cell >= 32) break;
    hit = ((u32)(axis[0].cell + 32 * axis[1].cell + 1024 * axis[2].cell) ^ all[0]) * 0x9e3779b1u >> 27 == 0;
  }
  out[0] = hit, out[1] = face, out[2] = travelled;
}
