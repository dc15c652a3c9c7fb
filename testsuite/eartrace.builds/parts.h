/* SPDX-License-Identifier: GPL-3.0-or-later */
enum { LENGTH = 100 };

static volatile int shared[LENGTH];

static inline int in_header(void)
{
    int sum = 0;
#pragma ear begin("header")
    for (int i = 0; i < LENGTH; i++)
        sum += shared[i];
#pragma ear end
    return sum;
}
