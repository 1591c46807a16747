// Finding the numbers in a struct whose members' names are unknown.
//
// C fills a struct from a flat list of initialisers, and converts each to its member's type. So the compiler
// makes an image of the struct from known integers, whose bytes show where each member lies and what it is.
// Padding may hold anything, so a member counts only if it shows in two images, made from different integers.
#pragma once

#include <cstring>

#include "device_type.hpp"

namespace clmarshal::detail {

class TypeImages {
public:
    /// For a type of up to `bytes` bytes, a multiple of 8. A larger one gives images of nothing.
    explicit TypeImages(std::size_t bytes) : bytes_(bytes) {}

    /// Adds the images of cm_type to what the measuring kernel writes.
    void add_to(ExtraQuestions& questions) const {
        questions.declarations += text(
            "typedef struct { cm_type cm_value; } cm_wrapped;\n"
            "typedef struct { __typeof__(__builtin_choose_expr(sizeof(cm_type) <= $0 && !CM_SAME(half), (0, "
            "*(cm_wrapped*)0), "
            "0)) cm_value; } cm_image;\n",
            bytes_);
        // An integer would convert to a pointer, which crashes rusticl. A float does not compile.
        questions.declarations += "static inline void cm_has_no_pointer(void) { cm_image cm_floats = {";
        for (std::size_t k = 0; k < bytes_; ++k) questions.declarations += "0.f,";
        questions.declarations += "}; }\n";
        for (std::size_t image = 0; image < 2; ++image) {
            questions.declarations += text("#define CM_PAIR$0 $1L, $2L,\nconstant cm_image cm_image$0 = {",
                                           image, initialisers[image][0], initialisers[image][1]);
            for (std::size_t k = 0; k < bytes_; k += 2) questions.declarations += text(" CM_PAIR$0", image);
            questions.declarations += "};\n";
            questions.statements += text(
                "for (uint cm_b = 0; cm_b < sizeof(cm_image); ++cm_b) ((global uchar*)cm_out)[cm_b] = "
                "((constant uchar*)&cm_image$0)[cm_b];\n"
                "cm_out += $1;\n",
                image, bytes_ / sizeof(cl_ulong));
        }
        questions.answers += 2 * bytes_ / sizeof(cl_ulong);
    }

    bool hold(std::size_t size) const { return size <= bytes_; }

    /// The values of a type of `size` bytes, which they hold, from the answers that add_to() asked for.
    std::vector<PlacedValue> values(const cl_ulong* answers, std::size_t size) const {
        std::vector<PlacedValue> found;
        const auto* images = reinterpret_cast<const unsigned char*>(answers);
        std::size_t lane = 0;
        std::size_t last_turn = 0;
        for (std::size_t at = 0; at < size;) {
            const std::optional<Sighting> seen = sight(images, at, size);
            if (!seen) {
                ++at;
                continue;
            }
            // Members take the two initialisers in turns, but one initialiser fills every lane of a vector.
            const bool same_vector = !found.empty() && found.back().offset + seen->size == at &&
                                     found.back().kind == seen->kind && last_turn == seen->turn;
            lane = same_vector ? lane + 1 : 0;
            last_turn = seen->turn;
            found.push_back({at, seen->size, seen->kind, seen->kind != ValueKind::boolean ? lane : 0});
            at += seen->size;
        }
        return found;
    }

private:
    /// Two for each image. No byte comes twice, and each is past the largest half.
    static constexpr std::int64_t initialisers[2][2]{{0x1122334455667789, 0x2132435465768798},
                                                     {-0x1A2B3C4D5E6F7081, -0x2A3B4C5D6E7F8092}};

    struct Sighting {
        std::size_t size;
        ValueKind kind;
        std::size_t turn;  ///< which of the two initialisers made it
    };

    /// What `initialiser` becomes in a member of this size and kind.
    static std::uint64_t converted(std::int64_t initialiser, std::size_t size, ValueKind kind) {
        if (kind == ValueKind::boolean) return 1;
        if (kind == ValueKind::integer) return static_cast<std::uint64_t>(initialiser);
        if (size == 2) return initialiser > 0 ? 0x7C00 : 0xFC00;  // infinity
        if (size == 4) return std::bit_cast<std::uint32_t>(static_cast<float>(initialiser));
        return std::bit_cast<std::uint64_t>(static_cast<double>(initialiser));
    }

    std::optional<Sighting> sight(const unsigned char* images, std::size_t at, std::size_t end) const {
        constexpr std::pair<std::size_t, ValueKind> candidates[]{
            {8, ValueKind::floating}, {8, ValueKind::integer},  {4, ValueKind::floating},
            {4, ValueKind::integer},  {2, ValueKind::floating}, {2, ValueKind::integer},
            {1, ValueKind::integer},  {1, ValueKind::boolean}};
        for (const auto& [size, kind] : candidates) {
            for (std::size_t turn = 0; turn < 2 && at + size <= end; ++turn) {
                const std::uint64_t first = converted(initialisers[0][turn], size, kind);
                const std::uint64_t second = converted(initialisers[1][turn], size, kind);
                if (std::memcmp(images + at, &first, size) == 0 &&
                    std::memcmp(images + bytes_ + at, &second, size) == 0)
                    return Sighting{size, kind, turn};
            }
        }
        return std::nullopt;
    }

    std::size_t bytes_;
};

}  // namespace clmarshal::detail
