/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A loop over tiny accessors that are not inlined. */
#include "../bench.h"

enum { ACCOUNTS = 8192, DAYS = REPEATS(35000) };

struct account {
    long balance, rate;
};

static __attribute__((noinline)) long interest(const struct account *account)
{
    return account->balance * account->rate >> 20;
}

static __attribute__((noinline)) void deposit(struct account *account, long amount)
{
    account->balance += amount;
}

int main(void)
{
    static struct account accounts[ACCOUNTS];
    for (int i = 0; i < ACCOUNTS; i++)
        accounts[i] = (struct account){.balance = 1000000 + i, .rate = i % 16};
#pragma omp parallel
    for (int day = 0; day < DAYS; day++) {
#pragma omp for schedule(static) nowait
        for (int i = 0; i < ACCOUNTS; i++)
            deposit(&accounts[i], interest(&accounts[i]));
    }
    long total = 0;
    for (int i = 0; i < ACCOUNTS; i++)
        total += accounts[i].balance;
    print_result((double)total);
}
