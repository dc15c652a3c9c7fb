/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What earview doctor finds out about this machine. */
#ifndef EARVIEW_DOCTOR_CHECKS_H
#define EARVIEW_DOCTOR_CHECKS_H

#include "viewer/support/containers.h"

enum check_kind { CHECK_ENGINE, CHECK_EVENT, CHECK_COUNTER, CHECK_ENERGY, CHECK_SELF_TEST };

struct check {
    enum check_kind kind;
    const char *name;
    char *detail;     /* how it works, or why it does not */
    const char *cure; /* NULL if it works */
};

typedef LIST(struct check) check_list;

void add_check(check_list *checks, enum check_kind kind, const char *name, const char *cure,
               const char *format, ...) __attribute__((format(printf, 5, 6)));

bool check_works(const check_list *checks, enum check_kind kind, const char *name);

/* One of the files that were installed in lib/, beside this program's bin/. The caller frees it. */
char *library_path(const char *name);

void check_engines_and_events(check_list *checks);
void check_counters(check_list *checks);
void check_energy(check_list *checks);

/* For each engine that `checks` says works. */
void run_self_tests(check_list *checks);

#endif
