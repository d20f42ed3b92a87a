/* What a run tells its user. Every rank makes these calls, and rank 0 speaks. */
#ifndef RIFFLE_RUN_REPORT_H
#define RIFFLE_RUN_REPORT_H

#include "run/job.h"

/* This rank's device. */
riffle_device_info report_device_info(const job *j);

/* The device, the scheme, the degrees of freedom and the memory needed. */
void report_case(const job *j);

/* After job_prepare: each element type's path. */
void report_paths(const job *j);

/* Their elements, and their shares of the work. */
void report_levels(const job *j, const mesh_levels *levels);

/* Degrees of freedom times right-hand sides, in billions a second. */
double report_throughput(const job *j, double work, double seconds);

#endif
