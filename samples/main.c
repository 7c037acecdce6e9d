/* Traces two events of the metadata that `ctf2 init` writes, to standard output. */
#include <stdio.h>

#include "ctf.h"

/* A real clock would read a timer. */
static uint64_t now(void *context)
{
    static uint64_t microseconds;
    (void)context;
    return microseconds += 250;
}

static bool send(void *context, const uint8_t *bytes, size_t count)
{
    (void)context;
    return fwrite(bytes, 1, count, stdout) == count;
}

int main(void)
{
    static uint8_t buffer[256];
    static struct ctf_tracer tracer;
    const struct ctf_setup setup = {.buffer = buffer, .size = sizeof buffer, .clock = now, .send = send};
    const int16_t samples[] = {3, -1, 4};

    ctf_init(&tracer, &setup);
    ctf_trace_boot(&tracer, CTF_BOOT_CAUSE_WATCHDOG, "1.4.2");
    ctf_trace_measurement(&tracer, 21.5f, samples, 3);
    return !ctf_flush(&tracer) || fflush(stdout) != 0;
}
