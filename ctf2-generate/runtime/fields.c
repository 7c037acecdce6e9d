/* No position that is measured may pass this, so that no sum overflows. */
#define MOST_BITS UINT32_C(0x40000000)

static inline uint32_t align_to(uint32_t at, uint32_t alignment)
{
    return (at + alignment - 1) & ~(alignment - 1);
}

/* The bounds may be those of a signed number, in two's complement. */
static inline bool is_within(uint64_t value, uint64_t lower, uint64_t upper)
{
    return value - lower <= upper - lower;
}

static inline void put_8(uint8_t *out, uint8_t value)
{
    out[0] = value;
}

/* GCC merges stores of single bytes badly, so they are copied where that is one instruction. */
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__AARCH64EL__))
#define PUT_LE(out, value, bytewise) __builtin_memcpy(out, &value, sizeof value)
#else
#define PUT_LE(out, value, bytewise) bytewise
#endif

static inline void put_le16(uint8_t *out, uint16_t value)
{
    PUT_LE(out, value, (put_8(out, (uint8_t)value), put_8(out + 1, (uint8_t)(value >> 8))));
}

static inline void put_le32(uint8_t *out, uint32_t value)
{
    PUT_LE(out, value, (put_le16(out, (uint16_t)value), put_le16(out + 2, (uint16_t)(value >> 16))));
}

static inline void put_le64(uint8_t *out, uint64_t value)
{
    PUT_LE(out, value, (put_le32(out, (uint32_t)value), put_le32(out + 4, (uint32_t)(value >> 32))));
}

static inline void put_be16(uint8_t *out, uint16_t value)
{
    out[0] = (uint8_t)(value >> 8);
    out[1] = (uint8_t)value;
}

static inline void put_be32(uint8_t *out, uint32_t value)
{
    put_be16(out, (uint16_t)(value >> 16));
    put_be16(out + 2, (uint16_t)value);
}

static inline void put_be64(uint8_t *out, uint64_t value)
{
    put_be32(out, (uint32_t)(value >> 32));
    put_be32(out + 4, (uint32_t)value);
}

static inline void put_le_bits(uint8_t *out, uint32_t at, uint32_t length, uint64_t value)
{
    while (length > 0) {
        const uint32_t used = at % 8, count = length < 8 - used ? length : 8 - used;
        const uint32_t mask = ((1u << count) - 1) << used;
        out[at / 8] = (uint8_t)((out[at / 8] & ~mask) | (((uint32_t)value << used) & mask));
        value >>= count;
        at += count;
        length -= count;
    }
}

static inline void put_be_bits(uint8_t *out, uint32_t at, uint32_t length, uint64_t value)
{
    while (length > 0) {
        const uint32_t room = 8 - at % 8, count = length < room ? length : room;
        const uint32_t mask = ((1u << count) - 1) << (room - count);
        const uint32_t bits = (uint32_t)(value >> (length - count)) << (room - count);
        out[at / 8] = (uint8_t)((out[at / 8] & ~mask) | (bits & mask));
        at += count;
        length -= count;
    }
}

static inline uint64_t mirrored(uint64_t value, uint32_t length)
{
    uint64_t result = 0;
    for (; length > 0; length--, value >>= 1)
        result = result << 1 | (value & 1);
    return result;
}

static inline uint32_t leb128_bits(uint64_t value, bool is_signed)
{
    /* A signed number needs one bit more than its magnitude. */
    uint64_t rest = !is_signed ? value >> 7 : (value >> 63 ? ~value : value) >> 6;
    uint32_t bits = 8;
    for (; rest != 0; rest >>= 7)
        bits += 8;
    return bits;
}

static inline void put_leb128(uint8_t *out, uint64_t value, bool is_signed)
{
    const uint64_t sign = is_signed && value >> 63 ? ~(UINT64_MAX >> 7) : 0;
    for (uint32_t bits = leb128_bits(value, is_signed); bits > 0; bits -= 8) {
        *out++ = (uint8_t)((value & 0x7f) | (bits > 8 ? 0x80 : 0));
        value = value >> 7 | sign;
    }
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t double_bits(double value)
{
    /* On a target whose `double` is narrower, this fails to link. */
    extern uint64_t double_must_have_64_bits(void);
    uint64_t bits;
    if (sizeof value != sizeof bits)
        return double_must_have_64_bits();
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline size_t c_string_length(const char *text)
{
    return text ? strlen(text) : 0;
}

static inline void put_text(uint8_t *out, const char *text, size_t length)
{
    if (text)
        memcpy(out, text, length);
}

/* A longer text is cut before the first character that does not fit. */
static inline void put_bounded_text(uint8_t *out, const char *text, uint32_t room)
{
    uint32_t count = 0;
    if (!text)
        return;
    while (count < room && text[count] != 0)
        count++;
    /* An array of exactly `room` characters may lack its zero, so the next one is not read. */
    if (count == room) {
        uint32_t start = count;
        while (start > 0 && ((uint8_t)text[--start] & 0xc0) == 0x80) {
        }
        const uint8_t lead = count > 0 ? (uint8_t)text[start] : 0;
        if (count - start < (lead >= 0xf0 ? 4u : lead >= 0xe0 ? 3u : lead >= 0xc0 ? 2u : 0u))
            count = start;
    }
    memcpy(out, text, count);
}
