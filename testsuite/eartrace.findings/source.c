/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Accesses whose loops and fields are known. */
struct body {
    double position[3], mass;
    struct {
        int red, green;
    } colour;
} bodies[8];
double grid[8][8], flat[64], back[8], dealt[8], gathered[8], helped[8];
int indices[8], width = 8;

static inline __attribute__((always_inline)) void help(int index)
{
    helped[index] = 1;
}

int main(void)
{
    int n = width;
    for (int column = 0; column < n; column++) { /* outer */
        for (int row = 0; row < n; row++) {      /* inner */
            grid[row][column] = 1;
            flat[row * n + column] = 1;
            gathered[indices[row]] = 1;
            help(row);
        }
    }
    for (double *at = back + n - 1; at > back; at -= 2) /* backwards */
        *at = 1;
#pragma omp parallel for schedule(dynamic) num_threads(1)
    for (int index = 0; index < n; index++)
        dealt[index] = 1;
    for (int index = 0; index < n; index++) {
        for (int axis = 0; axis < 3; axis++)
            bodies[index].position[axis] = 1;
        bodies[index].colour.green = 1;
    }
    for (int index = 0; index < n; index++)
        bodies[index].mass = 1;
    return 0;
}
