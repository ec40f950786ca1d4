kernel void lookup(global int *out, global const int *in) {
  int table[40];
  for (int i = 0; i < 40; i++) table[i] = in[i];
  for (int i = 0; i < in[40]; i++) table[in[i] % 40u] += i;
  *out = table[in[41] % 40u];
}
