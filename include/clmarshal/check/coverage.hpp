// Which accessors a self-test covers. Compiling the test is most of a cold start, so it leaves out what a
// program cannot be using.
#pragma once

#include "../layout/validate.hpp"
#include "arm_turns.hpp"

namespace clmarshal::detail {

/// Loads, stores, appends, getters, setters and counters in global memory are always covered.
struct Coverage {
    bool other_memories = false;  ///< constant, local and private memory, by-value arguments, nested structs
    bool groups = false;          ///< the work-group accessors
    bool long_records = false;    ///< whole records that decode to over 32 KiB, which strain a GPU's stack
    bool atomics = false;         ///< min, max, exchange and compare-and-swap
    std::size_t room = 16384;     ///< bytes of local memory, and of constant memory, that the test may take

    static constexpr Coverage everything() { return {true, true, true, true}; }

    /// What `code` can reach. It errs only toward more: the preprocessor cannot make a name without its
    /// letters, unless it pastes tokens or joins lines.
    static Coverage for_code(std::string_view code) {
        const auto has = [&](std::initializer_list<std::string_view> parts) {
            return std::any_of(parts.begin(), parts.end(), [&](std::string_view part) {
                return code.find(part) != std::string_view::npos;
            });
        };
        for (std::size_t at = code.find('\\', 1); at != std::string_view::npos;
             at = code.find('\\', at + 1)) {
            const bool ends_line =
                code.substr(at + 1).starts_with('\n') || code.substr(at + 1).starts_with('\r');
            if (ends_line && is_name_character(code[at - 1])) return everything();
        }
        if (has({"##"})) return everything();
        return {.other_memories = has({"constant", "local", "_unpack", "_private"}),
                .groups = has({"_load_group", "_store_group", "_append_group"}),
                .long_records = has({"_load", "_store", "_append", "_unpack"}),
                .atomics = has({"_atomic_"})};
    }

    bool covers(Coverage other) const {
        return other_memories >= other.other_memories && groups >= other.groups &&
               long_records >= other.long_records && atomics >= other.atomics;
    }
};

/// Whether a whole record is small enough for a work-item to hold.
inline bool fits_in_private_memory(const Layout& layout) {
    return decoded_size(layout) <= std::size_t{128} << 10U;
}

inline bool covers_whole_records(const Layout& layout, Coverage coverage) {
    return coverage.long_records ? fits_in_private_memory(layout)
                                 : decoded_size(layout) <= std::size_t{32} << 10U;
}

inline bool covers_other_memories(const Layout& layout, Coverage coverage) {
    return coverage.other_memories && fewest_probe_records(layout) * layout.stride <= coverage.room &&
           covers_whole_records(layout, coverage);
}

inline bool covers_groups(const Layout& layout, Coverage coverage) {
    return coverage.groups && holds_values(layout) && covers_whole_records(layout, coverage);
}

}  // namespace clmarshal::detail
