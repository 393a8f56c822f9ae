/* Sorts numbers with the C library, whose accesses follow no stride. */

#include <stdlib.h>

enum { COUNT = 3000 };

static int compare(const void *one, const void *other)
{
    return *(const int *)one - *(const int *)other;
}

int main(void)
{
    static int numbers[COUNT];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = rand() / 2;
    qsort(numbers, COUNT, sizeof *numbers, compare);
    return numbers[0] > numbers[COUNT - 1];
}
