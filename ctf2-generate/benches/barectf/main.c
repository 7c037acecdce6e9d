/* Drives either C tracer. usage: PROGRAM time | PROGRAM write >STREAM */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static uint8_t buffer[4096];
static uint64_t ticks;
static bool keeps;

static uint64_t now(void *context)
{
    (void)context;
    return ++ticks;
}

static bool send(void *context, const uint8_t *bytes, size_t count)
{
    (void)context;
    return !keeps || fwrite(bytes, 1, count, stdout) == count;
}

#ifdef BARECTF
#include "barectf.h"

static struct barectf_default_ctx tracer;

static int is_full(void *context)
{
    (void)context;
    return 0;
}

static void open_packet(void *context)
{
    barectf_default_open_packet(context);
}

static void close_packet(void *context)
{
    barectf_default_close_packet(context);
    send(context, buffer, sizeof buffer);
}

static void start(void)
{
    const struct barectf_platform_callbacks callbacks = {now, is_full, open_packet, close_packet};
    barectf_init(&tracer, buffer, sizeof buffer, callbacks, &tracer);
    open_packet(&tracer);
    ticks = 0;
}

#define TRACE(event) barectf_default_trace_##event
#define FLUSH close_packet
#else
#include "ctf.h"

static struct ctf_tracer tracer;

static void start(void)
{
    ctf_init(&tracer, &(struct ctf_setup){.buffer = buffer, .size = sizeof buffer, .clock = now, .send = send});
}

#define TRACE(event) ctf_trace_##event
#define FLUSH ctf_flush
#endif

int main(int argc, char **argv)
{
    keeps = argc > 1 && strcmp(argv[1], "write") == 0;
    const uint32_t count = keeps ? 1000 : 10000000;
    start();
    const clock_t begin = clock();
    TRACE(note)(&tracer, "begin");
    for (uint32_t i = 0; i < count; i++)
        TRACE(sample)(&tracer, i, 3 * i, (uint16_t)i);
    FLUSH(&tracer);
    if (!keeps)
        printf("%.2f\n", 1e9 * (double)(clock() - begin) / CLOCKS_PER_SEC / count);
    return 0;
}
