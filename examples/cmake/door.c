/* Writes the data stream that events.tsdl describes to standard output. */
#include <stdio.h>

enum state { CLOSED, OPEN };

int main(void)
{
    putchar(OPEN);
    putchar(CLOSED);
    return fflush(stdout) != 0;
}
