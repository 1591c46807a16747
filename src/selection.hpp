// The layouts that `gen` and `explain` work on, out of what their files declare.
#pragma once

#include "inputs.hpp"

namespace clmarshal::cli {

struct Selection {
    SourceOptions sources;
    std::vector<std::string> types;    ///< without any, the files' own structs
    std::vector<std::string> formats;  ///< TYPE.MEMBER=FORMAT
};

struct Selected {
    std::vector<Layout> layouts;
    std::vector<Input> inputs;

    /// Refuses to let an output replace any file that was read.
    void protect_from(const std::filesystem::path& output) const;
};

/// With `portable`, a struct that holds a pointer is refused.
Selected select_layouts(const std::vector<std::filesystem::path>& paths, const Selection& selection,
                        bool portable);

}  // namespace clmarshal::cli
