/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Links only if the linker drops all of it. */
int missing(int value);

static int sum_missing(const int *values, int length)
{
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += missing(values[i]);
    return sum;
}

int (*unused_table[])(const int *, int) = {sum_missing};
