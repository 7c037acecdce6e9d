/* What the tracer needs from you. A member that you leave out of an initializer is zero. */
struct ctf_setup {
    /* Room for at least the start of a packet and the largest event. */
    uint8_t *buffer;
    size_t size;
    /* The time, in cycles of the stream's clock. It must not go back. NULL if there is no clock. */
    uint64_t (*clock)(void *context);
    /* Takes the next bytes of the data stream, and must not trace. It returns false to refuse
     * them all, in which case the event that needed the room is dropped. */
    bool (*send)(void *context, const uint8_t *bytes, size_t count);
    /* Called around each use of the buffer. Set both if threads or interrupts share the tracer. */
    void (*lock)(void *context);
    void (*unlock)(void *context);
    void *context;
    /* What these point to must stay as it is for the life of the tracer. */
    struct ctf_packet_fields packet;
};

/* The state of one data stream. Only `discarded` is yours to read. */
struct ctf_tracer {
    /* Positions are in bits from the start of the buffer. */
    uint32_t at;
    uint32_t limit;
    uint32_t first;
    uint32_t capacity;
    struct ctf_setup setup;
    uint64_t last_time;
    uint64_t begin_time;
    uint64_t sequence_number;
    uint64_t reported;
    /* How many events were dropped. */
    uint64_t discarded;
};

void ctf_init(struct ctf_tracer *tracer, const struct ctf_setup *setup);

/* Sends what is in the buffer. It returns false if that was refused, and may be called again. */
bool ctf_flush(struct ctf_tracer *tracer);

/* Each function below returns false if its event is dropped: there was no room for it, or an
 * argument does not fit its field. Only a text of static length is cut to fit. What an
 * argument points to must lie outside the buffer, and not change during the call. */
