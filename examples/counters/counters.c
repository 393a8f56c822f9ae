/* Four threads count their own hits. docs/guides/false-sharing.md finds what they fight over. */

#include <pthread.h>
#include <sched.h>
#include <stdio.h>

enum { THREADS = 4, ROUNDS = 50, ITEMS = 100 };

#ifndef PADDED
struct slot { volatile long count; };
#else
struct slot { _Alignas(64) volatile long count; };
#endif

_Alignas(64) struct slot hits[THREADS];
/* This one all threads do share. */
_Alignas(64) long rounds_done;

static void *work(void *own)
{
    for (int round = 0; round < ROUNDS; round++) {
        for (int item = 0; item < ITEMS; item++) {
            ((struct slot *)own)->count++;
            /* valgrind runs one thread at a time, and changes seldom unless it is asked to. */
            if (item % 10 == 0)
                sched_yield();
        }
        __atomic_fetch_add(&rounds_done, 1, __ATOMIC_RELAXED);
    }
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, work, &hits[i]);
    long total = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        total += hits[i].count;
    }
    printf("%ld hits in %ld rounds\n", total, rounds_done);
    return 0;
}
