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

/* In a stream with no packets, sends the whole bytes up to `end`, or else takes them back. */
static bool hand_over(struct ctf_tracer *tracer, uint32_t end)
{
    uint8_t *const out = tracer->setup.buffer;
    const uint32_t start = tracer->at / 8;
    const bool is_sent =
        end / 8 == start || tracer->setup.send(tracer->setup.context, out + start, end / 8 - start);
    if (is_sent) {
        /* Alignment counts from the start of the stream, so the position keeps its remainder. */
        tracer->at = end % LARGEST_ALIGNMENT;
        tracer->carry = end % 8 != 0 ? out[end / 8] : 0;
    }
    clear(tracer, end);
    if (tracer->carry != 0)
        out[tracer->at / 8] = tracer->carry;
    return is_sent;
}

/* A reader would take the padding for the start of the next event, so there may be none. */
static bool send_last_bits(struct ctf_tracer *tracer)
{
    const bool ends_stream = !RECORDS_START_ON_BYTES && tracer->at % 8 != 0;
    if (!hand_over(tracer, align_to(tracer->at, 8)))
        return false;
    if (ends_stream) {
        tracer->limit = tracer->capacity = 0;
        tracer->at = 1;
    }
    return true;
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
    if (start_packet(tracer, now, true) != tracer->first
        || !setup->send(setup->context, setup->buffer, (tracer->at + 7) / 8))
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
    const uint64_t now = enter(tracer);
    const bool has_losses = HAS_PACKETS && tracer->discarded != tracer->reported;
    if (tracer->limit == 0 && !(has_losses && make_room(tracer, now)))
        return leave(tracer, !has_losses);
    return leave(tracer, HAS_PACKETS ? close_packet(tracer, now) : send_last_bits(tracer));
}
