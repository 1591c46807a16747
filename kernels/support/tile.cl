// A tile is a run of records in local memory. A work-group moves it to and from global memory in order, at full
// bandwidth, and each work-item then takes or puts its own records there. A quad is 16 bytes.

// With a skew of 1, a tile leaves out every 33rd word, so that strides such as 128 spread over the memory banks.
#define SKEWED(word, skew) ((word) + ((word) >> 5) * (skew))
#define TILE_BYTE(tile, byte, skew) (((local uchar*)(tile))[SKEWED((byte) >> 2, skew) * 4 + ((byte) & 3)])
#define WORDS(bytes) (((bytes) + 3) / 4)

// The tile of a work-group accessor takes about this much local memory at most. A device with under 32 KiB needs less.
#ifndef CLMARSHAL_TILE_BYTES
#define CLMARSHAL_TILE_BYTES 15360
#endif

// The records in such a tile. A multiple of 16 keeps every turn as well aligned as the first.
#define MOST_TILE_RECORDS 256
#define TILE_CAPACITY(stride) \
    (CLMARSHAL_TILE_BYTES / (stride) < 16 ? MAX(CLMARSHAL_TILE_BYTES / (stride), 1) \
                                          : MIN(CLMARSHAL_TILE_BYTES / (stride) / 16 * 16, MOST_TILE_RECORDS))
#define TILE_QUADS(stride, skew) (SKEWED(WORDS(TILE_CAPACITY(stride) * (stride)), skew) / 4 + 1)

// Declares private words for `bytes` bytes of records.
#define DECLARE_WORDS(words, bytes) u32 words[WORDS(bytes)] __attribute__((aligned(16))) = {0}

// Four bytes of two words that lie together, after the first `skipped`.
INLINE uint straddle(uint low, uint high, uint skipped) { return (uint)(((ulong)high << 32 | low) >> (8 * skipped)); }

// An address as a number, whose alignment a CPU's compiler cannot know. If it did, it could leave a dead path
// that never reaches the kernel's end, and PoCL 3.1 then misplaces a barrier.
INLINE size_t address_of(global const uchar* at) {
#ifdef ANY_ADDRESS
    volatile
#endif
    size_t bits = (size_t)at;
    return bits;
}

INLINE void put_quad(local u32* tile, uint quad, uint4 value, uint skew) {
    local u32* to = tile + SKEWED(4 * quad, skew);
    if (skew == 0) {
        WRITE128(local, to, value);
    } else {
        to[0] = value.x, to[1] = value.y, to[2] = value.z, to[3] = value.w;
    }
}

// Each work-item issues `in_flight` loads before it waits for the first. That hides memory's delay, and takes registers.
#define FEW_LOADS 4
#define MOST_LOADS 16
#define LOADS_FOR(bytes) MIN(((bytes) + 15) / 16, MOST_LOADS)
INLINE void read_quads(local u32* tile, global const uchar* from, uint quads, uint skew, uint lane, uint lanes, uint in_flight) {
    for (uint base = 0; base < quads; base += in_flight * lanes) {
        uint4 loaded[MOST_LOADS];
        UNROLL for (uint k = 0; k < in_flight; ++k) {
            const uint quad = base + k * lanes + lane;
            if (quad < quads) loaded[k] = READ128(global, from + 16 * quad);
        }
        UNROLL for (uint k = 0; k < in_flight; ++k) {
            const uint quad = base + k * lanes + lane;
            if (quad < quads) put_quad(tile, quad, loaded[k], skew);
        }
    }
}

// Work-item `lane` of `lanes` does its share of copying `bytes` bytes, from any address, into the tile.
INLINE void read_tile_from_global(local u32* tile, global const uchar* from, uint bytes, uint skew, uint lane, uint lanes, uint in_flight) {
    uint done = 0;
    if ((address_of(from) & 15) == 0) {
        read_quads(tile, from, bytes / 16, skew, lane, lanes, in_flight);
        done = bytes & ~15u;
    } else if ((address_of(from) & 3) == 0) {
        for (uint word = lane; word < bytes / 4; word += lanes) tile[SKEWED(word, skew)] = READ32(global, from + 4 * word);
        done = bytes & ~3u;
    }
    for (uint byte = done + lane; byte < bytes; byte += lanes) TILE_BYTE(tile, byte, skew) = from[byte];
}

// Zeros the tile from byte `from` to the end of the word that byte `to` - 1 lies in. The tile is read in whole
// words, and memory checkers would report the bytes after the last record that nothing has written.
INLINE void pad_tile(local u32* tile, uint from, uint to, uint skew, uint lane, uint lanes) {
    for (uint byte = from + lane; byte < 4 * WORDS(to); byte += lanes) TILE_BYTE(tile, byte, skew) = 0;
}

INLINE void write_quads(global uchar* to, local const u32* tile, uint quads, uint skew, uint lane, uint lanes) {
    for (uint base = 0; base < quads; base += lanes) {
        const uint quad = base + lane;
        local const u32* from = tile + SKEWED(4 * quad, skew);
        if (quad >= quads) continue;
        WRITE128(global, to + 16 * quad, skew == 0 ? READ128(local, from) : (uint4)(from[0], from[1], from[2], from[3]));
    }
}

// The four bytes from any `byte` of the tile.
INLINE uint tile_word(local const u32* tile, uint byte, uint skew) {
    const uint low = tile[SKEWED(byte >> 2, skew)];
    return (byte & 3) == 0 ? low : straddle(low, tile[SKEWED((byte >> 2) + 1, skew)], byte & 3);
}

// Writes those bytes of an aligned word whose bits are set in `owned`.
INLINE void write_owned(global uchar* to, uint word, uint owned) {
    if (owned == 15) {
        WRITE32(global, to, word);
        return;
    }
    UNROLL for (uint k = 0; k < 4; k += 2) {
        const uint pair = owned >> k & 3, byte = k + pair / 2;
        if (pair == 3) WRITE16(global, to + k, word >> (8 * k));
        if (pair == 1 || pair == 2) WRITE8(global, to + byte, word >> (8 * byte));
    }
}

// The word of the tile in which an item starts. Whole words are counted as such, so that compilers see their alignment.
INLINE uint first_word_of(uint item, uint bytes) { return bytes % 4 == 0 ? item * (bytes / 4) : item * bytes / 4; }

// Copies item number `item` from the tile into private words. Items have `bytes` bytes, which must be a constant.
INLINE void take_from_tile(private u32* words, local const u32* tile, uint item, uint bytes, uint skew) {
    const uint start = first_word_of(item, bytes), skipped = item * bytes % 4;
    uint low = tile[SKEWED(start, skew)];
    UNROLL for (uint k = 0; k < WORDS(bytes); ++k) {
        const uint high = 4 * (k + 1) < skipped + bytes ? tile[SKEWED(start + k + 1, skew)] : 0u;
        words[k] = straddle(low, high, skipped);
        low = high;
    }
}

// Copies private words to item number `item` of the tile. Words that it shares with a neighbour go byte by byte.
INLINE void put_into_tile(local u32* tile, uint item, private const u32* words, uint bytes, uint skew) {
    if (bytes == 1) {  // the general code would become a switch with no default, which PoCL 3.1 miscompiles
        TILE_BYTE(tile, item, skew) = (uchar)words[0];
        return;
    }
    const uint start = first_word_of(item, bytes), skipped = item * bytes % 4;
    UNROLL for (uint k = 0; k <= WORDS(bytes); ++k) {
        const uint word = straddle(k > 0 ? words[k - 1] : 0u, k < WORDS(bytes) ? words[k] : 0u, 4 - skipped);
        local u32* to = tile + SKEWED(start + k, skew);
        if (4 * k >= skipped && 4 * k + 4 <= skipped + bytes) {
            *to = word;
            continue;
        }
        UNROLL for (uint b = 0; b < 4; ++b) {
            if (4 * k + b - skipped < bytes) WRITE8(local, (local uchar*)to + b, word >> (8 * b));
        }
    }
}
