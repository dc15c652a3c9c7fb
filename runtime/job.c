/* SPDX-License-Identifier: MIT */
#include "runtime/job.h"

#include <stdlib.h>

#define MAX_RANKS_ON_NODE 65536

/* Slurm lists the nodes' counts in order, as in "4(x2),3". */
static unsigned long slurm_tasks_on_node(void)
{
    char *list = secure_getenv("SLURM_STEP_TASKS_PER_NODE");
    const char *id = secure_getenv("SLURM_NODEID");
    for (unsigned long node = id ? strtoul(id, NULL, 10) : 0; list && id; list++) {
        unsigned long tasks = strtoul(list, &list, 10), nodes = 1;
        if (list[0] == '(' && list[1] == 'x') {
            nodes = strtoul(list + 2, &list, 10);
            list += *list == ')';
        }
        if (node < nodes)
            return tasks;
        if (*list != ',')
            break;
        node -= nodes;
    }
    return 0;
}

/* A launcher that runs under Slurm knows better than Slurm does. */
unsigned ear_ranks_on_node(void)
{
    static const char *const variables[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS",
                                            "MV2_COMM_WORLD_LOCAL_SIZE", "PALS_LOCAL_SIZE"};
    unsigned long ranks = 0;
    for (size_t index = 0; !ranks && index < sizeof variables / sizeof *variables; index++) {
        const char *value = secure_getenv(variables[index]);
        ranks = value ? strtoul(value, NULL, 10) : 0;
    }
    ranks = ranks ? ranks : slurm_tasks_on_node();
    return ranks > 0 && ranks <= MAX_RANKS_ON_NODE ? (unsigned)ranks : 1;
}
