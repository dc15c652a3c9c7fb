/* Valid as C and as C++. Tests find lines by the comments at their ends. */
#include <stdio.h>

static volatile int cells[64];

static int search(int count)
{
    for (int i = 0; i < count; i++) { /* search */
        cells[i] = 1;                 /* search body */
        if (i == 4)
            return i;
    } /* search end */
    return -1;
}

int main(int count, char **words)
{
    (void)words;
    int turn = 0;
    cells[0] = 2;         /* single */
    cells[1] = cells[2] + /* split */
               cells[3] * count;
    do { /* do */
        cells[turn] = 3;
    } while (++turn < 3);  /* do end */
    while (turn < 10)      /* while */
        cells[turn++] = 4; /* while end */
#pragma omp parallel for num_threads(2) schedule(dynamic)
    for (int i = 0; i < 20; i++) { /* team */
        cells[i] = 5;              /* team body */
        cells[i + 20] = 6;
    } /* team end */
    switch (count) {
    case 0:
        cells[0] = 7; /* case */
        break;
    default:
        cells[1] = 8; /* case end */
    }
    printf("%d\n", search(9 * count));
    return 0;
}
