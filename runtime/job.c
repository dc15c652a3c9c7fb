/* SPDX-License-Identifier: MIT */
#include "runtime/job.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "runtime/definitions.h"
#include "runtime/message.h"
#include "runtime/trace/checksum.h"

#define MAX_RANKS_ON_NODE 65536
#define MAX_RANK 99999999
#define MAX_RANGES 1024

struct ear_job ear_job = {.is_chosen = true, .chosen_ranks = 1, .speaks_for_node = true};

/* Reads digits and moves past them. Returns -1 if they are no rank. */
static long take_rank(const char **text)
{
    if (!isdigit((unsigned char)**text))
        return -1;
    long number = strtol(*text, (char **)text, 10);
    return number <= MAX_RANK ? number : -1;
}

static long number_in(const char *variable)
{
    const char *value = secure_getenv(variable);
    long number = value ? take_rank(&value) : -1;
    return number >= 0 && !*value ? number : -1;
}

/* A launcher that runs under Slurm knows better than Slurm does. A batch script has SLURM_PROCID
   too, but is no step. */
void ear_read_job(void)
{
    static const struct {
        const char *rank, *ranks, *rank_on_node, *condition;
    } launchers[] = {
        {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK", NULL},
        {"PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID", NULL},
        {"PMIX_RANK", "SLURM_NTASKS", "SLURM_LOCALID", NULL},
        {"SLURM_PROCID", "SLURM_NTASKS", "SLURM_LOCALID", "SLURM_STEP_ID"}};
    for (size_t index = 0; !ear_job.is_rank && index < sizeof launchers / sizeof *launchers;
         index++) {
        long rank = number_in(launchers[index].rank), ranks = number_in(launchers[index].ranks);
        if (rank < 0 || (launchers[index].condition && !secure_getenv(launchers[index].condition)))
            continue;
        ear_job.is_rank = true;
        ear_job.rank = (unsigned)rank;
        ear_job.ranks = ranks > rank ? (unsigned)ranks : 0;
        ear_job.chosen_ranks = ear_job.ranks ? ear_job.ranks : 1;
        ear_job.speaks_for_node = number_in(launchers[index].rank_on_node) <= 0;
    }
    ear_set_silent(ear_job.ranks && ear_job.rank > 0);
}

struct range {
    long first, last, step;
};

/* FIRST[-LAST[:STEP]] */
static bool take_range(const char **text, struct range *range)
{
    *text += strspn(*text, " ");
    range->first = range->last = take_rank(text);
    range->step = 1;
    if (**text == '-' && ++*text) {
        range->last = take_rank(text);
        if (**text == ':' && ++*text)
            range->step = take_rank(text);
    }
    return range->first >= 0 && range->last >= range->first && range->step > 0;
}

static bool is_among(long rank, const struct range *range, const struct range *end)
{
    while (range < end &&
           (rank < range->first || rank > range->last || (rank - range->first) % range->step))
        range++;
    return range < end;
}

bool ear_choose_ranks(const char *list)
{
    static struct range ranges[MAX_RANGES];
    struct range *end = ranges;
    if (strcasecmp(list, "all") == 0)
        return true;
    do
        if (end == ranges + MAX_RANGES || !take_range(&list, end++) || (*list && *list != ','))
            return false;
    while (*list++);
    if (!ear_job.is_rank)
        return true;

    unsigned chosen = 0, first = 0;
    for (unsigned rank = 0; rank < ear_job.ranks; rank++)
        if (is_among(rank, ranges, end) && chosen++ == 0)
            first = rank;
    if (ear_job.ranks && !chosen)
        return false;
    ear_job.is_chosen = is_among(ear_job.rank, ranges, end);
    ear_job.chosen_ranks = chosen ? chosen : 1;
    ear_job.speaks_for_node |= chosen != ear_job.ranks || !chosen;
    ear_set_silent(ear_job.ranks && ear_job.rank != first);
    return true;
}

/* MPICH's launcher names the job in no variable. But the proxy that made this rank's PMI_FD, like
   those on the other nodes, was told the launcher's host and port on its command line. */
static uint64_t add_launcher_port(uint64_t hash)
{
    static const char option[] = "--control-port";
    struct ucred proxy;
    socklen_t size = sizeof proxy;
    char text[1024] = "";
    long connection = number_in("PMI_FD");
    if (connection < 0 || getsockopt((int)connection, SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
        return hash;
    snprintf(text, sizeof text, "/proc/%d/cmdline", proxy.pid);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return hash;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    const char *found = length > 0 ? memmem(text, (size_t)length, option, sizeof option) : NULL;
    return found ? ear_hash(found + sizeof option, strlen(found + sizeof option), hash) : hash;
}

/* Under mpirun, Slurm's step is that of its daemons, which the first node does not have. */
void ear_describe_job(void)
{
    static const char *const variables[] = {
        "SLURM_JOB_ID", "PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
        "PMI_JOBID",    "PBS_JOBID",      "LSB_JOBID",
        "FLUX_JOB_ID",  "SLURM_STEP_ID"};
    if (!ear_job.is_rank)
        return;
    uint64_t hash = add_launcher_port(ear_job.ranks);
    bool has_mpirun = hash != ear_job.ranks || secure_getenv("OMPI_COMM_WORLD_RANK");
    for (size_t index = 0; index < sizeof variables / sizeof *variables - has_mpirun; index++) {
        const char *value = secure_getenv(variables[index]);
        hash = ear_hash(value ? value : "", value ? strlen(value) : 0, hash);
    }
    char id[17];
    snprintf(id, sizeof id, "%016" PRIx64, hash);
    ear_define_info("job", id);
    ear_define_info_number("rank", ear_job.rank);
    if (ear_job.ranks)
        ear_define_info_number("job_ranks", ear_job.ranks);
}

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
