// Each work-item averages the values of the K points nearest to its query. It keeps the best so far
// in a max-heap, whose indices depend on the data and so differ from lane to lane.

#define K 7

typedef struct {
  float distance;
  float value;
} Neighbour;

// Puts `entry` in the place of the farthest neighbour, at the root, and lets it sink.
static void replace_farthest(Neighbour *heap, Neighbour entry) {
  int at = 0;
  for (int child = 1; child < K; child = 2 * at + 1) {
    if (heap[child + 1].distance > heap[child].distance)
      child++;
    if (heap[child].distance <= entry.distance)
      break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = entry;
}

// A point is (x, y, z, value).
kernel void nearest(global float *averages, global const float4 *queries,
                    global const float4 *points, int count) {
  // get_global_id(0), spelt so that no device library is needed.
  uint id = __builtin_amdgcn_workgroup_id_x() * __builtin_amdgcn_workgroup_size_x() +
            __builtin_amdgcn_workitem_id_x();

  Neighbour heap[K];
  for (int i = 0; i < K; i++)
    heap[i] = (Neighbour){FLT_MAX, 0};

  float3 query = queries[id].xyz;
  for (int i = 0; i < count; i++) {
    float3 d = points[i].xyz - query;
    Neighbour entry = {d.x * d.x + d.y * d.y + d.z * d.z, points[i].w};
    if (entry.distance < heap[0].distance)
      replace_farthest(heap, entry);
  }

  float sum = 0;
  for (int i = 0; i < K; i++)
    sum += heap[i].value;
  averages[id] = sum / K;
}
