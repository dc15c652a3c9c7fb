/* SPDX-License-Identifier: GPL-3.0-or-later */
/* old-kernel plain|confined COMMAND...: runs it without the system calls and flags that Linux 3.10
   lacks. `confined` also forbids unshare, as containers do. */
#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define LOAD(member) BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, member))
#define FAIL_IF(test, value, error)                                                                \
    BPF_JUMP(BPF_JMP | (test) | BPF_K, value, 0, 1),                                               \
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | (error))

int main(int argc, char **argv)
{
    if (argc < 3)
        return 2;
    struct sock_filter rules[] = {
        LOAD(nr),
        FAIL_IF(BPF_JGT, SYS_finit_module, ENOSYS),
        FAIL_IF(BPF_JEQ, strcmp(argv[1], "confined") == 0 ? SYS_unshare : ~0u, EPERM),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_openat, 0, 3),
        LOAD(args[2]),
        FAIL_IF(BPF_JSET, O_TMPFILE & ~O_DIRECTORY, EISDIR),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
        prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0)
        execvp(argv[2], argv + 2);
    perror("old-kernel");
    return 2;
}
