/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each line that ends in a comment faults once for each page of the objects that the comment names,
   in the expression given with each. */
#include <cstdio>
#include <sys/mman.h>

constexpr long pages = 8, count = pages * 4096 / sizeof(double);

struct Particle {
    double x, mass;
};

alignas(4096) double table[count];
alignas(4096) Particle cloud[count / 2];

template <typename Number>
__attribute__((noinline)) Number dot(const Number *left, const Number *right, long size)
{
    Number sum = 0;
    for (long i = 0; i < size; i++)
        sum += left[i] * right[i]; // first left[i] second right[i]
    return sum;
}

__attribute__((noinline)) void fill(long size)
{
    for (long i = 0; i < size; i += 64)
        table[i] = double(i); // table table[i]
    for (long i = 0; i < size / 2; i += 32)
        cloud[i].mass = 2; // cloud cloud[i].mass
}

#ifdef WITH_DEAD_CODE
void missing();
void never_called()
{
    missing();
}
#endif

int main(int argc, char **)
{
    auto *first = static_cast<double *>(
        mmap(nullptr, pages * 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    auto *second = static_cast<double *>(
        mmap(nullptr, pages * 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
#pragma ear begin event(faults)
    fill(count * argc);
    std::printf("%g\n", dot(first, second, count * argc));
#pragma ear end
    return 0;
}
