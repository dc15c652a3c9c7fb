/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Regions in C++. Each stretch makes a different number of stores to `cloud`. */
#include <cstdio>
#include <stdexcept>
#include <vector>

namespace
{

void touch(volatile long *cells, int count)
{
    for (int i = 0; i < count; i++)
        cells[i] = i;
}

template <typename Count> void in_template(long *cells, Count count)
{
#pragma ear begin("template")
    touch(cells, static_cast<int>(count));
#pragma ear end
}

void throw_from_region(long *cells)
{
#pragma ear begin("thrown")
    const std::runtime_error stopped("stopped");
    for (int i = 0; i < 9; i++) {
        touch(cells, 1);
        if (i == 4)
            throw std::runtime_error(stopped);
    }
#pragma ear end
}

} // namespace

int main()
{
    std::vector<long> cloud(1000);
    in_template(cloud.data(), 1);
    in_template(cloud.data(), 2.0);

    auto in_lambda = [&](auto count) {
#pragma ear begin("lambda")
#pragma omp parallel for num_threads(2)
        for (int i = 0; i < count; i++)
            touch(cloud.data() + i, 1);
#pragma ear end
    };
    in_lambda(4);

    try {
        throw_from_region(cloud.data());
    } catch (const std::runtime_error &error) {
        touch(cloud.data(), 100);
        std::printf("%s %ld\n", error.what(), cloud[99]);
    }
}
