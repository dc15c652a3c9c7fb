/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Preloaded, it makes each pread() slow, and one at a time, while a file named "slow" exists. */
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#define DELAY_US 20000

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
ssize_t pread(int descriptor, void *bytes, size_t size, off_t offset)
{
    static pthread_mutex_t disk = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&disk);
    if (access("slow", F_OK) == 0)
        usleep(DELAY_US);
    pthread_mutex_unlock(&disk);
    return syscall(SYS_pread64, descriptor, bytes, size, offset);
}
