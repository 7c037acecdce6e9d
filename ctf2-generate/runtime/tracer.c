#ifdef __GNUC__
#define SELDOM(condition) __builtin_expect(condition, 0)
#define SELDOM_CALLED __attribute__((cold, noinline))
#else
#define SELDOM(condition) (condition)
#define SELDOM_CALLED
#endif

/* The buffer is zero from `at` on, so padding needs no writing. While no packet is open, `limit`
 * is 0 and nothing fits. */
static void clear(struct ctf_tracer *tracer, uint32_t bits)
{
    if (bits > 0)
        memset(tracer->setup.buffer, 0, (bits + 7) / 8);
}

void ctf_init(struct ctf_tracer *tracer, const struct ctf_setup *setup)
{
    memset(tracer, 0, sizeof *tracer);
    tracer->setup = *setup;
    tracer->at = 1;
    tracer->capacity = 8 * (uint32_t)(setup->size < LARGEST_PACKET ? setup->size : LARGEST_PACKET);
    clear(tracer, tracer->capacity);
}

/* In a stream with no packets, sends the bytes from `at` up to `end`, or else takes them back. */
static bool hand_over(struct ctf_tracer *tracer, uint32_t end)
{
    const struct ctf_setup *const setup = &tracer->setup;
    const uint32_t start = tracer->at / 8;
    const bool is_sent = end / 8 == start || setup->send(setup->context, setup->buffer + start, end / 8 - start);
    clear(tracer, end);
    /* Alignment counts from the start of the stream, so the position keeps its remainder. */
    if (is_sent)
        tracer->at = end % LARGEST_ALIGNMENT;
    return is_sent;
}

static bool open_packet(struct ctf_tracer *tracer, uint64_t now)
{
    tracer->begin_time = now;
    const uint32_t first = start_packet(tracer, now, !HAS_PACKETS);
    if (first > tracer->capacity)
        return false;
    tracer->at = HAS_PACKETS ? first : 0;
    if (!HAS_PACKETS && !hand_over(tracer, first)) {
        tracer->at = 1;
        return false;
    }
    tracer->first = first;
    tracer->limit = tracer->capacity;
    /* This is all that every reader knows of the clock at the start of a packet. */
    tracer->last_time = now & BEGIN_TIME_MASK;
    return true;
}

static bool close_packet(struct ctf_tracer *tracer, uint64_t now)
{
    const struct ctf_setup *const setup = &tracer->setup;
    /* A member of the packet that has grown would overwrite the first event. */
    if (start_packet(tracer, now, false) != tracer->first)
        return false;
    start_packet(tracer, now, true);
    if (!setup->send(setup->context, setup->buffer, (tracer->at + 7) / 8))
        return false;
    clear(tracer, tracer->at);
    tracer->sequence_number++;
    tracer->reported = tracer->discarded;
    tracer->limit = 0;
    tracer->at = 1;
    return true;
}

/* Starts a new packet, unless that would give no more room. */
SELDOM_CALLED static bool make_room(struct ctf_tracer *tracer, uint64_t now)
{
    if (tracer->limit != 0 && (!HAS_PACKETS || tracer->at == tracer->first || !close_packet(tracer, now)))
        return false;
    return tracer->capacity != 0 && open_packet(tracer, now);
}

static inline uint64_t enter(struct ctf_tracer *tracer)
{
    if (SELDOM(tracer->setup.lock != NULL))
        tracer->setup.lock(tracer->setup.context);
    return HAS_CLOCK ? tracer->setup.clock(tracer->setup.context) : 0;
}

static inline bool leave(struct ctf_tracer *tracer, bool result)
{
    if (SELDOM(tracer->setup.unlock != NULL))
        tracer->setup.unlock(tracer->setup.context);
    return result;
}

static inline bool drop_event(struct ctf_tracer *tracer)
{
    tracer->discarded++;
    return leave(tracer, false);
}

/* Drops an event that is partly written, since a text in it has grown past the room. */
static inline bool take_back(struct ctf_tracer *tracer)
{
    const uint32_t start = (tracer->at + 7) / 8;
    memset(tracer->setup.buffer + start, 0, tracer->limit / 8 - start);
    return drop_event(tracer);
}

static inline bool end_event(struct ctf_tracer *tracer, uint32_t end, uint64_t now)
{
    if (HAS_PACKETS)
        tracer->at = end;
    else if (!hand_over(tracer, end))
        return drop_event(tracer);
    if (HAS_HEADER_FORMS)
        tracer->last_time = now;
    return leave(tracer, true);
}

bool ctf_flush(struct ctf_tracer *tracer)
{
    if (!HAS_PACKETS)
        return true;
    const uint64_t now = enter(tracer);
    const bool has_losses = tracer->discarded != tracer->reported;
    const bool is_open = tracer->limit != 0 || (has_losses && make_room(tracer, now));
    return leave(tracer, is_open ? close_packet(tracer, now) : !has_losses);
}
