/* Stores to blocks that members and helpers allocate. HELPER says whether those are inlined. */
#include <cstdio>
#include <vector>

#include "view.h"

#ifndef HELPER
#define HELPER __attribute__((noinline))
#endif

constexpr int size = 1000;

struct Field {
    HELPER explicit Field(int count) : values(count) {}
    std::vector<double> values;
};

struct Matrix {
    HELPER void reserve(int count)
    {
        columns.resize(count);
        weights = new double[count];
    }
    std::vector<int> columns;
    double *weights;
};

struct Plain {
    double *values;
};

struct Work {
    Plain left, right;
};

HELPER void make(Plain &plain)
{
    plain.values = new double[size];
}

HELPER void make(Work &work)
{
    make(work.left);
    make(work.right);
}

HELPER void make_both(double **one, double **other)
{
    *one = new double[size];
    *other = new double[size];
}

int main(int count, char **)
{
    Field heat(size), flow(size);
    Matrix matrix;
    matrix.reserve(size);
    Work work;
    make(work);
    double *first, *second;
    make_both(&first, &second);
    auto *far = new Field(size);
    Kokkos::View<double> mass("label", size), speed("label", size);
    long bins[size] = {};

    Kokkos::fill(speed, size * count);
    Kokkos::parallel_for(size * count, [&](int i) {
        heat.values[i] = flow.values[i] = far->values[i] = i;
        matrix.weights[i] = matrix.columns[i] = i;
        work.left.values[i] = work.right.values[i] = i;
        first[i] = second[i] = i;
        mass(i) = i;
#pragma omp atomic
        bins[i % 7]++;
    });
    printf("%g %ld\n", heat.values[1] + speed(2), bins[3]);
}
