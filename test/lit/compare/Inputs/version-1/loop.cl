kernel void k(global volatile int *flag) {
  do flag[1] = 1;
  while (flag[0]);
}
