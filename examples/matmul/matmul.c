/* c = a * b. docs/guides/tutorial.md finds the array that the textbook loops walk badly. */

#include <stdio.h>

enum { N = 64 };

/* Each starts a cache line, so that no 64-byte range holds two of them. */
_Alignas(64) double a[N][N], b[N][N], c[N][N];

static void multiply(void)
{
#ifndef INTERCHANGE
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            double sum = 0;
            for (int k = 0; k < N; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
#else
    for (int i = 0; i < N; i++)
        for (int k = 0; k < N; k++) {
            double factor = a[i][k];
            for (int j = 0; j < N; j++)
                c[i][j] += factor * b[k][j];
        }
#endif
}

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            a[i][j] = i + j;
            b[i][j] = i - j;
        }
    multiply();

    double total = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            total += c[i][j];
    printf("%.0f\n", total);
    return 0;
}
