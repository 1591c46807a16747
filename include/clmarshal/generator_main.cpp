// The program behind clmarshal-gen and CMake's clmarshal_generate(). They compile it with the user's header
// (-include) and types (CLMARSHAL_TYPES), then run it as
//     generator OUTPUT json|opencl-support
//     generator OUTPUT opencl [SUPPORT_FILE]
//     generator OUTPUT glsl BINDING SET|- read-only|- [BUFFER...]
#include <cstdio>
#include <fstream>

#include "source.hpp"
#ifdef CLMARSHAL_GENERATE_JSON
#include "json.hpp"
#endif

namespace clmarshal::detail {

static std::string generate(const std::vector<Layout>& layouts, const std::vector<std::string>& arguments) {
#ifdef CLMARSHAL_GENERATE_JSON
    if (arguments.at(0) == "json")
        return layouts.size() == 1 ? layout_to_json(layouts[0]) : layouts_to_json(layouts);
#endif
    if (arguments.at(0) == "opencl-support") return opencl_support_source();
    if (arguments.at(0) == "opencl")
        return opencl_source(layouts, {arguments.size() > 1 ? arguments[1] : ""});
    GlslOptions options{.binding = static_cast<unsigned>(std::stoul(arguments.at(1))),
                        .read_only = arguments.at(3) != "-"};
    if (arguments.at(2) != "-") options.set = static_cast<unsigned>(std::stoul(arguments.at(2)));
    return glsl_source(glsl_buffers(layouts, {arguments.begin() + 4, arguments.end()}, options));
}

}  // namespace clmarshal::detail

int main(int argc, char** argv) try {
    const std::string source =
        clmarshal::detail::generate(clmarshal::layouts_of<CLMARSHAL_TYPES>(), {argv + 2, argv + argc});
    std::ofstream file(argv[1], std::ios::binary);
    if (!file.write(source.data(), static_cast<std::streamsize>(source.size())).flush())
        clmarshal::detail::fail("Cannot write $0.", argv[1]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
