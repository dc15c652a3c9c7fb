// SPDX-License-Identifier: GPL-3.0-or-later
// Data that is reached through methods, in a loop whose bounds come from the OpenMP library.
#include <vector>

class Mesh
{
  public:
    explicit Mesh(int count) : heats(static_cast<std::size_t>(count)) {}
    double &heat(int cell) { return heats[static_cast<std::size_t>(cell)]; }

  private:
    std::vector<double> heats;
};

__attribute__((noinline)) static void copy(Mesh &to, Mesh *from, int count)
{
#pragma omp parallel for schedule(dynamic, 10)
    for (int cell = 1; cell < count; cell++)
        to.heat(cell) = from->heat(cell - 1);
}

int main(int argc, char **)
{
    Mesh before(100 * argc), after(100 * argc);
    copy(after, &before, 100 * argc);
    return after.heat(1) != 0;
}
