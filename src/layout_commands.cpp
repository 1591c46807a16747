// `gen` and `explain`, which need no device.
#include <clmarshal/json.hpp>

#include "commands.hpp"
#include "files.hpp"

namespace clmarshal::cli {

std::vector<Layout> read_layouts(const std::vector<std::filesystem::path>& paths) {
    std::vector<Layout> layouts;
    for (const std::filesystem::path& path : paths) {
        for (Layout& layout : in_file(path, [&] { return layouts_from_json(MappedFile(path).text()); })) layouts.push_back(std::move(layout));
    }
    return layouts;
}

}  // namespace clmarshal::cli
