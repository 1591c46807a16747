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

#define CLMARSHAL_DETAIL_TEXT(...) #__VA_ARGS__
#define CLMARSHAL_DETAIL_EXPANDED_TEXT(...) CLMARSHAL_DETAIL_TEXT(__VA_ARGS__)

/// A struct takes the name that was asked for, which may be a typedef's, unless CLMARSHAL_NAME gives it one.
template <class... Types>
static std::vector<Layout> layouts_as_asked(std::string_view list) {
    std::vector<std::string> names(1);
    int depth = 0;
    for (const char c : list) {
        depth += c == '<' ? 1 : c == '>' ? -1 : 0;
        if (depth == 0 && c == ',')
            names.emplace_back();
        else if (depth == 0 && (c == ':' || c == ' '))
            names.back().clear();
        else
            names.back() += c;
    }
    std::vector<Layout> layouts = layouts_of<Types...>();
    const std::array may_rename{(IsStruct<Types> && !HasName<TypeTag<Types>>)...};
    for (std::size_t k = 0; k < layouts.size(); ++k) {
        if (may_rename[k] && !names.at(k).empty() &&
            std::all_of(names[k].begin(), names[k].end(), is_name_character))
            layouts[k].name = names[k];
    }
    return layouts;
}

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
    const std::string source = clmarshal::detail::generate(
        clmarshal::detail::layouts_as_asked<CLMARSHAL_TYPES>(CLMARSHAL_DETAIL_EXPANDED_TEXT(CLMARSHAL_TYPES)),
        {argv + 2, argv + argc});
    std::ofstream file(argv[1], std::ios::binary);
    if (!file.write(source.data(), static_cast<std::streamsize>(source.size())).flush())
        clmarshal::detail::fail("Cannot write $0.", argv[1]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
