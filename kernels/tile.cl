// A tile is a run of records in local memory. A work-group moves it to and from global memory in order,
// at full bandwidth, and each work-item then takes or puts its own records there.

// With a skew of 1, every 33rd word is left out, so that strides such as 128 spread over the banks.
#define CM_SKEWED(word, skew) ((word) + ((word) >> 5) * (skew))
#define CM_TILE_BYTE(tile, byte, skew) (((local uchar*)(tile))[CM_SKEWED((byte) >> 2, skew) * 4 + ((byte)&3)])
#define CM_WORDS(bytes) (((bytes) + 3) / 4)

CM_INLINE uint cm_funnel(uint cm_low, uint cm_high, uint cm_bytes) {
    return (uint)(((ulong)cm_high << 32 | cm_low) >> (8 * cm_bytes));
}

// An address as a number, whose alignment a CPU's compiler cannot know. If it did, it could leave a dead path
// that never reaches the kernel's end, and PoCL 3.1 then misplaces a barrier.
CM_INLINE size_t cm_address(global const uchar* cm_at) {
#ifdef CM_ANY_ADDRESS
    volatile
#endif
    size_t cm_bits = (size_t)cm_at;
    return cm_bits;
}

// The four bytes from any `byte` of the tile.
CM_INLINE uint cm_tile_word(local const cm_u32* cm_tile, uint cm_byte, uint cm_skew) {
    const uint cm_low = cm_tile[CM_SKEWED(cm_byte >> 2, cm_skew)];
    return (cm_byte & 3) == 0 ? cm_low : cm_funnel(cm_low, cm_tile[CM_SKEWED((cm_byte >> 2) + 1, cm_skew)], cm_byte & 3);
}

// Work-item `lane` of `lanes` does its share of copying `bytes` bytes, from any address, into the tile.
CM_INLINE void cm_tile_fill(local cm_u32* cm_tile, global const uchar* cm_from, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes) {
    uint cm_done = 0;
    if ((cm_address(cm_from) & 15) == 0) {
        // Four loads are issued before the first is waited for.
        for (uint cm_base = 0; cm_base < cm_bytes / 16; cm_base += 4 * cm_lanes) {
            uint4 cm_quads[4];
            CM_UNROLL for (uint cm_k = 0; cm_k < 4; ++cm_k) {
                const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
                if (cm_quad < cm_bytes / 16) cm_quads[cm_k] = CM_READ128(global, cm_from + 16 * cm_quad);
            }
            CM_UNROLL for (uint cm_k = 0; cm_k < 4; ++cm_k) {
                const uint cm_quad = cm_base + cm_k * cm_lanes + cm_lane;
                if (cm_quad >= cm_bytes / 16) continue;
                local cm_u32* cm_to = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew);
                if (cm_skew == 0) {
                    CM_WRITE128(local, cm_to, cm_quads[cm_k]);
                } else {
                    cm_to[0] = cm_quads[cm_k].x, cm_to[1] = cm_quads[cm_k].y;
                    cm_to[2] = cm_quads[cm_k].z, cm_to[3] = cm_quads[cm_k].w;
                }
            }
        }
        cm_done = cm_bytes & ~15u;
    } else if ((cm_address(cm_from) & 3) == 0) {
        for (uint cm_word = cm_lane; cm_word < cm_bytes / 4; cm_word += cm_lanes) {
            cm_tile[CM_SKEWED(cm_word, cm_skew)] = CM_READ32(global, cm_from + 4 * cm_word);
        }
        cm_done = cm_bytes & ~3u;
    }
    for (uint cm_byte = cm_done + cm_lane; cm_byte < cm_bytes; cm_byte += cm_lanes) {
        CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = cm_from[cm_byte];
    }
}

// Zeros the tile from byte `from` to the end of the word that byte `to` - 1 lies in. The tile is read in whole
// words, and memory checkers would report the bytes after the last record that nothing has written.
CM_INLINE void cm_tile_pad(local cm_u32* cm_tile, uint cm_from, uint cm_to, uint cm_skew, uint cm_lane, uint cm_lanes) {
    for (uint cm_byte = cm_from + cm_lane; cm_byte < 4 * CM_WORDS(cm_to); cm_byte += cm_lanes) CM_TILE_BYTE(cm_tile, cm_byte, cm_skew) = 0;
}

// Writes those bytes of an aligned word whose bits are set in `owned`.
CM_INLINE void cm_write_owned(global uchar* cm_to, uint cm_word, uint cm_owned) {
    if (cm_owned == 15) {
        CM_WRITE32(global, cm_to, cm_word);
        return;
    }
    CM_UNROLL for (uint cm_k = 0; cm_k < 4; cm_k += 2) {
        const uint cm_pair = cm_owned >> cm_k & 3, cm_byte = cm_k + cm_pair / 2;
        if (cm_pair == 3) CM_WRITE16(global, cm_to + cm_k, cm_word >> (8 * cm_k));
        if (cm_pair == 1 || cm_pair == 2) CM_WRITE8(global, cm_to + cm_byte, cm_word >> (8 * cm_byte));
    }
}

#define CM_OWNS_ALL(byte) 15u

// Defines a function that copies `bytes` bytes of the tile to any address. OWNED(byte) has four bits, for
// that byte and the next three, and only bytes whose bit is set are written.
#define CM_DEFINE_DRAIN(drain, OWNED, dense) \
    CM_INLINE void drain(global uchar* cm_to, local const cm_u32* cm_tile, uint cm_bytes, uint cm_skew, uint cm_lane, uint cm_lanes) { \
        const uint cm_head = CM_MIN((uint)(0 - cm_address(cm_to)) & 3, cm_bytes); \
        uint cm_done; \
        if (dense && (cm_address(cm_to) & 15) == 0) { \
            for (uint cm_base = 0; cm_base < cm_bytes / 16; cm_base += cm_lanes) { \
                const uint cm_quad = cm_base + cm_lane; \
                local const cm_u32* cm_from = cm_tile + CM_SKEWED(4 * cm_quad, cm_skew); \
                if (cm_quad >= cm_bytes / 16) continue; \
                CM_WRITE128(global, cm_to + 16 * cm_quad, cm_skew == 0 ? CM_READ128(local, cm_from) : (uint4)(cm_from[0], cm_from[1], cm_from[2], cm_from[3])); \
            } \
            cm_done = cm_bytes & ~15u; \
        } else { \
            cm_done = cm_head + ((cm_bytes - cm_head) & ~3u); \
            for (uint cm_byte = cm_head + 4 * cm_lane; cm_byte < cm_done; cm_byte += 4 * cm_lanes) { \
                cm_write_owned(cm_to + cm_byte, cm_tile_word(cm_tile, cm_byte, cm_skew), OWNED(cm_byte)); \
            } \
        } \
        for (uint cm_k = cm_lane; cm_k < cm_head + cm_bytes - cm_done; cm_k += cm_lanes) { \
            const uint cm_byte = cm_k < cm_head ? cm_k : cm_k - cm_head + cm_done; \
            if (OWNED(cm_byte) & 1) cm_to[cm_byte] = CM_TILE_BYTE(cm_tile, cm_byte, cm_skew); \
        } \
    }

CM_DEFINE_DRAIN(cm_tile_drain, CM_OWNS_ALL, true)

// Declares private words for `bytes` bytes of records.
#define CM_DECLARE_WORDS(words, bytes) cm_u32 words[CM_WORDS(bytes)] __attribute__((aligned(16))) = {0}

// Copies item number `index`, of `bytes` bytes, from the tile into private words.
#define CM_TILE_TAKE(words, tile, index, bytes, skew) \
    do { \
        const uint cm_start = (bytes) % 4 == 0 ? (index) * ((bytes) / 4) : (index) * (bytes) / 4; \
        const uint cm_phase = (index) * (bytes) % 4; \
        uint cm_low = (tile)[CM_SKEWED(cm_start, skew)]; \
        CM_UNROLL for (uint cm_k = 0; cm_k < CM_WORDS(bytes); ++cm_k) { \
            const bool cm_more = 4 * (cm_k + 1) < cm_phase + (bytes); \
            const uint cm_high = cm_more ? (tile)[CM_SKEWED(cm_start + cm_k + 1, skew)] : 0u; \
            (words)[cm_k] = cm_funnel(cm_low, cm_high, cm_phase); \
            cm_low = cm_high; \
        } \
    } while (false)

// The reverse. Words that are shared with a neighbouring item are written byte by byte. For one byte, the
// general code would become a switch with no default, which PoCL 3.1 miscompiles.
#define CM_TILE_PUT(tile, index, words, bytes, skew) \
    do { \
        if ((bytes) == 1) { \
            CM_TILE_BYTE(tile, index, skew) = (uchar)(words)[0]; \
            break; \
        } \
        const uint cm_start = (bytes) % 4 == 0 ? (index) * ((bytes) / 4) : (index) * (bytes) / 4; \
        const uint cm_phase = (index) * (bytes) % 4; \
        CM_UNROLL for (uint cm_k = 0; cm_k <= CM_WORDS(bytes); ++cm_k) { \
            const uint cm_word = cm_funnel(cm_k > 0 ? (words)[cm_k - 1] : 0u, cm_k < CM_WORDS(bytes) ? (words)[cm_k] : 0u, 4 - cm_phase); \
            local cm_u32* cm_slot = (tile) + CM_SKEWED(cm_start + cm_k, skew); \
            if (4 * cm_k >= cm_phase && 4 * cm_k + 4 <= cm_phase + (bytes)) { \
                *cm_slot = cm_word; \
                continue; \
            } \
            CM_UNROLL for (uint cm_b = 0; cm_b < 4; ++cm_b) { \
                if (4 * cm_k + cm_b - cm_phase < (bytes)) CM_WRITE8(local, (local uchar*)cm_slot + cm_b, cm_word >> (8 * cm_b)); \
            } \
        } \
    } while (false)
