// Four bits, for this byte of a run of records and the next three: those that belong to fields.
INLINE uint Record_owned(uint byte) { return OwnedBits; }

// Work-item `lane` of `lanes` does its share of copying `bytes` bytes of the tile to any address, leaving padding alone.
INLINE void Record_write_tile(global uchar* to, local const u32* tile, uint bytes, uint skew, uint lane, uint lanes) {
    const uint head = MIN((uint)(0 - address_of(to)) & 3, bytes);
    uint done;
    if (/* no padding */ RecordIsDense && (address_of(to) & 15) == 0) {
        write_quads(to, tile, bytes / 16, skew, lane, lanes);
        done = bytes & ~15u;
    } else {
        done = head + ((bytes - head) & ~3u);
        for (uint byte = head + 4 * lane; byte < done; byte += 4 * lanes)
            write_owned(to + byte, tile_word(tile, byte, skew), Record_owned(byte));
    }
    for (uint k = lane; k < head + bytes - done; k += lanes) {
        const uint byte = k < head ? k : k - head + done;
        if (Record_owned(byte) & 1) to[byte] = TILE_BYTE(tile, byte, skew);
    }
}
