/* SPDX-License-Identifier: GPL-3.0-or-later */
void permute(double *out, const double *in, const volatile int *picks, int length)
{
#pragma omp parallel for num_threads(2)
    for (int i = 0; i < length; i++)
        out[i] = 0.3 * in[picks[i]];
}
