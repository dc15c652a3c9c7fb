/* SPDX-License-Identifier: MIT */
#include "runtime/pmu/group.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "runtime/machine.h"

/* Out of the way of the numbers that the program expects to get. */
#define HIGH_DESCRIPTOR 200

/* The last quarter of the program's descriptors is left to it. */
static int move_aside(int file)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    int moved =
        fcntl(file, F_DUPFD_CLOEXEC,
              limit.rlim_cur / 2 < HIGH_DESCRIPTOR ? (int)limit.rlim_cur / 2 : HIGH_DESCRIPTOR);
    close(file);
    if (moved >= 0 && (rlim_t)moved < limit.rlim_cur - limit.rlim_cur / 4)
        return moved;
    if (moved >= 0)
        close(moved);
    errno = EMFILE;
    return -1;
}

int pmu_open_event(struct perf_event_attr *attr, int leader)
{
    attr->size = sizeof *attr;
    int file = (int)syscall(SYS_perf_event_open, attr, 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
    return file < 0 ? file : move_aside(file);
}

static enum pmu_member first_member(const struct pmu_group *group)
{
    return group->ids[PMU_LEADER] ? PMU_LEADER : PMU_SAMPLED;
}

/* Members follow their leader on and off. Returns 0 or an errno. */
static int open_member(struct pmu_group *group, enum pmu_member member, struct perf_event_attr attr)
{
    enum pmu_member first = first_member(group);
    attr.disabled = !group->ids[first];
    attr.use_clockid = 1;
    attr.clockid = CLOCK_MONOTONIC;
    int file = group->files[member] =
        pmu_open_event(&attr, attr.disabled ? -1 : group->files[first]);
    if (file >= 0 && ioctl(file, PERF_EVENT_IOC_ID, &group->ids[member]) == 0)
        return 0;
    int error = errno;
    if (file >= 0)
        close(file);
    return error;
}

static int open_counted(struct pmu_group *group, enum pmu_member member, uint64_t config)
{
    struct perf_event_attr attr = {
        .type = group->attr.type, .config = config, .exclude_kernel = 1, .exclude_hv = 1};
    return config ? open_member(group, member, attr) : 0;
}

/* Gives up one thing that may have caused `error`: the newest feature first. */
static bool ask_for_less(struct perf_event_attr *attr, const struct pmu_source *source, int error)
{
    bool is_invalid = error == EINVAL;
    if (is_invalid && attr->read_format & PMU_FORMAT_LOST)
        attr->read_format &= ~(uint64_t)PMU_FORMAT_LOST;
    else if (is_invalid && attr->sample_type & PERF_SAMPLE_WEIGHT_STRUCT)
        attr->sample_type ^= PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_WEIGHT;
    else if ((is_invalid || error == EOPNOTSUPP) && attr->precise_ip > !source->may_be_imprecise)
        attr->precise_ip--;
    else
        return false;
    return true;
}

static struct perf_event_attr sampling_attr(const struct pmu_source *source, uint64_t period,
                                            uint32_t min_latency)
{
    struct perf_event_attr attr = source->attr;
    attr.sample_period = period;
    attr.sample_type |= PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;
    attr.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
                       PERF_FORMAT_TOTAL_TIME_RUNNING | PMU_FORMAT_LOST;
    attr.sample_id_all = source->form == PMU_PACKETS;
    if (source->form != PMU_PACKETS) {
        attr.sample_type |= PERF_SAMPLE_IP | PERF_SAMPLE_ADDR | PERF_SAMPLE_REGS_USER |
                            (source->is_thinned ? 0 : PERF_SAMPLE_PERIOD) |
                            (source->counter || source->is_clock ? PERF_SAMPLE_READ : 0);
        attr.sample_regs_user = EAR_SAMPLED_STACK_POINTER;
    }
    /* Intel's hardware keeps what is slower than its threshold. */
    uint32_t threshold =
        min_latency > source->least_threshold ? min_latency - 1 : source->least_threshold;
    if (source->threshold.mask)
        pmu_set_field(&attr, source->threshold, threshold);
    return attr;
}

bool pmu_group_open(struct pmu_group *group, const struct pmu_source *source, uint64_t period,
                    uint32_t min_latency, struct pmu_obstacle *obstacle)
{
    *group = (struct pmu_group){.attr = sampling_attr(source, period, min_latency)};
    int error = open_counted(group, PMU_LEADER, source->leader);
    while (!error && (error = open_member(group, PMU_SAMPLED, group->attr)) &&
           ask_for_less(&group->attr, source, error))
        error = 0;
    if (!error)
        error = open_counted(group, PMU_COUNTER, source->counter);
    if (!error)
        return true;
    pmu_group_close(group);
    return pmu_explain_open(obstacle, error, source->name, &group->attr,
                            pmu_kernel_setting("paranoid", 2));
}

/* The program may have closed the descriptor, and have another file at its number. */
static int file_of(const struct pmu_group *group, enum pmu_member member)
{
    uint64_t id = 0;
    bool is_ours = group->ids[member] && ioctl(group->files[member], PERF_EVENT_IOC_ID, &id) == 0 &&
                   id == group->ids[member];
    return is_ours ? group->files[member] : -1;
}

void pmu_group_close(struct pmu_group *group)
{
    for (enum pmu_member member = PMU_MEMBERS; member-- > 0;) {
        int file = file_of(group, member);
        if (file >= 0)
            close(file);
        group->ids[member] = 0;
    }
}

bool pmu_group_switch(const struct pmu_group *group, bool is_on)
{
    return ioctl(file_of(group, first_member(group)),
                 is_on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0) == 0;
}

bool pmu_group_set_period(const struct pmu_group *group, uint64_t period)
{
    return ioctl(file_of(group, PMU_SAMPLED), PERF_EVENT_IOC_PERIOD, &period) == 0;
}

bool pmu_group_share_ring(const struct pmu_group *group, const struct pmu_group *owner)
{
    return ioctl(group->files[PMU_SAMPLED], PERF_EVENT_IOC_SET_OUTPUT, owner->files[PMU_SAMPLED]) ==
           0;
}

bool pmu_group_read(const struct pmu_group *group, struct pmu_reading *reading)
{
    enum { MEMBERS, ENABLED, RUNNING, VALUES };
    uint64_t words[VALUES + 2 * PMU_MEMBERS] = {0};
    size_t stride = 1 + pmu_group_reads_losses(group);
    if (read(file_of(group, PMU_SAMPLED), words, sizeof words) <= 0)
        return false;
    const uint64_t *sampled = &words[VALUES + (group->ids[PMU_LEADER] ? stride : 0)];
    *reading = (struct pmu_reading){.sampled_events = sampled[0],
                                    .all_events = sampled[group->ids[PMU_COUNTER] ? stride : 0],
                                    .lost = stride > 1 ? sampled[1] : 0,
                                    .enabled_ns = words[ENABLED],
                                    .running_ns = words[RUNNING]};
    return true;
}
