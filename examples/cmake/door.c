/* Writes the data stream that events.tsdl describes to standard output. */
#include <stdio.h>

#include "ctf.h"

static bool send(void *file, const uint8_t *bytes, size_t count)
{
    return fwrite(bytes, 1, count, file) == count;
}

int main(void)
{
    uint8_t buffer[CTF_DOOR_MAX_SIZE];
    struct ctf_tracer tracer;
    ctf_init(&tracer, &(struct ctf_setup){.buffer = buffer, .size = sizeof buffer, .send = send, .context = stdout});
    ctf_trace_door(&tracer, CTF_DOOR_STATE_OPEN);
    ctf_trace_door(&tracer, CTF_DOOR_STATE_CLOSED);
    return !ctf_flush(&tracer) || tracer.discarded > 0 || fflush(stdout) != 0;
}
