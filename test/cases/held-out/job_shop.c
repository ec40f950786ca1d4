// Scores a job-shop schedule that a genetic algorithm gives as a sequence of jobs.
#include "../idioms/kernel.h"

LANE {
  u32 machine_free[5] = {0}, job_ready[8] = {0}, makespan = 0;
  u8 next_step[8] = {0};
  for (u32 gene = 0; gene < 40; gene++) {
    u32 job = in[gene / 8] >> gene % 8 * 4 & 7;
    while (next_step[job] == 5) job = (job + 1) & 7;
    u32 task = all[job] >> 6 * next_step[job]++ & 63, machine = task % 5;
    u32 start = job_ready[job] > machine_free[machine] ? job_ready[job] : machine_free[machine];
    job_ready[job] = machine_free[machine] = start + 1 + task / 5;
    if (job_ready[job] > makespan) makespan = job_ready[job];
  }
  for (int job = 0; job < 8; job++) out[job] = job_ready[job];
  out[8] = makespan;
}
