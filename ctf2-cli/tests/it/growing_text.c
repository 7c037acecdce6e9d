/* Stands in for `strlen`, so that the texts grow at each moment of a call, to each length. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "out/ctf.h"

enum { SIZE = 42, LONGEST = 60 };

static int calls_until_growth;
static size_t grown_length;

size_t growing_length(const char *text)
{
    (void)text;
    return calls_until_growth-- > 0 ? 1 : grown_length;
}

static bool send(void *context, const uint8_t *bytes, size_t count)
{
    (void)context, (void)bytes;
    assert(count <= SIZE);
    return true;
}

int main(void)
{
    char text[LONGEST];
    memset(text, 'x', sizeof text);
    const struct ctf_e_items_item items[2] = {{1, text, 1}, {2, text, 2}};
    int written = 0, dropped = 0;
    for (int moment = 0; moment < 20; moment++) {
        for (grown_length = 0; grown_length <= LONGEST; grown_length++) {
            struct ctf_setup setup = {.buffer = malloc(SIZE), .size = SIZE, .send = send, .packet = {text, 1}};
            struct ctf_tracer tracer;
            ctf_init(&tracer, &setup);
            calls_until_growth = moment;
            ctf_trace_e(&tracer, items, text, "four", 1) ? written++ : dropped++;
            /* The next event counts on a buffer that is zero after the last. */
            for (size_t at = (tracer.at + 7) / 8; tracer.limit != 0 && at < SIZE; at++)
                assert(setup.buffer[at] == 0);
            ctf_flush(&tracer);
            free(setup.buffer);
        }
    }
    assert(written > 0 && dropped > 0);
}
