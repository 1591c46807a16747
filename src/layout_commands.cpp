// `gen` and `explain`, which need no device.
#include <clmarshal/explain.hpp>
#include <clmarshal/json.hpp>
#include <clmarshal/source.hpp>
#include <iostream>

#include "commands.hpp"
#include "files.hpp"
#include "gltf/vertex_layouts.hpp"

namespace clmarshal::cli {

std::vector<Layout> read_layouts(const std::vector<std::filesystem::path>& paths) {
    std::vector<Layout> layouts;
    for (const std::filesystem::path& path : paths) {
        for (Layout& layout : in_file(path, [&] { return layouts_from_json(MappedFile(path).text()); }))
            layouts.push_back(std::move(layout));
    }
    return layouts;
}

namespace {

void write_or_check(const GenOptions& options, const std::filesystem::path& path, const std::string& source) {
    if (!options.check) return write_text(path, source);
    std::string stored = in_file(path, [&] { return std::string(MappedFile(path).text()); });
    std::erase(stored, '\r');  // a checkout may have changed the line ends
    if (stored != source && stored != "\xEF\xBB\xBF" + source)
        util::fail("$0 is stale. Run the same command without --check.", path.string());
}

OpenclOptions opencl_options(const GenOptions& options) {
    namespace fs = std::filesystem;
    if (options.support.empty()) return {};
    if (options.language != "opencl") util::fail("--support is for OpenCL C only.");
    if (fs::weakly_canonical(fs::absolute(options.support)) ==
        fs::weakly_canonical(fs::absolute(options.output)))
        util::fail("--support and -o both name $0.", options.output.string());
    return {fs::absolute(options.support)
                .lexically_normal()
                .lexically_relative(fs::absolute(options.output).lexically_normal().parent_path())};
}

}  // namespace

int run_gen(const GenOptions& options) {
    const OpenclOptions opencl = opencl_options(options);
    const Selected selected = select_layouts(options.files, options.selection, true);
    const std::vector<Layout>& layouts = selected.layouts;
    const std::string source = in_file(util::join({options.files.begin(), options.files.end()}, ", "), [&] {
        if (options.language == "json")
            return layouts.size() == 1 ? layout_to_json(layouts.front()) : layouts_to_json(layouts);
        return options.language == "glsl" ? glsl_source(glsl_buffers(layouts, options.buffers, options.glsl))
                                          : opencl_source(layouts, opencl);
    });
    selected.protect_from(options.output);
    selected.protect_from(options.support);
    write_depfile(options.selection.sources, options.output, selected.inputs);
    if (!options.support.empty()) write_or_check(options, options.support, opencl_support_source());
    write_or_check(options, options.output, source);
    return 0;
}

int run_explain(const ExplainOptions& options) {
    require_different(options.input, options.svg);
    std::vector<Layout> layouts = in_file(options.input, [&] {
        const MappedFile file(options.input);
        if (language_of(options.input, file.text(), Side::by_extension) != Language::layout_json ||
            !gltf::looks_like_gltf(file.text()))
            return std::vector<Layout>();
        gltf::Document document(file.bytes(), options.input.parent_path());
        for (const std::filesystem::path& buffer : document.buffers().files())
            require_different(buffer, options.svg);
        return gltf::vertex_layouts(document);
    });
    if (layouts.empty()) {
        const Selected selected = select_layouts({options.input}, options.selection, false);
        selected.protect_from(options.svg);
        layouts = selected.layouts;
    }
    if (!options.svg.empty()) write_text(options.svg, explain_svg(layouts));
    for (const Layout& layout : layouts)
        std::cout << (&layout == layouts.data() ? "" : "\n") << explain(layout);
    return 0;
}

}  // namespace clmarshal::cli
