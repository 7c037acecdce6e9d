/* Writes each argument to standard output, as an event of metadata.tsdl. */
#include <stdio.h>

#include "ctf.h"

static bool send(void *file, const uint8_t *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

int main(int argc, char **argv)
{
    uint8_t buffer[256];
    struct ctf_tracer tracer;
    ctf_init(&tracer, &(struct ctf_setup){.buffer = buffer, .size = sizeof buffer, .send = send, .context = stdout});
    for (int i = 1; i < argc; i++)
        ctf_trace_log(&tracer, argv[i]);
    return !ctf_flush(&tracer) || tracer.discarded > 0 || fflush(stdout) != 0;
}
