// The self-test for GLSL accessors. It needs no graphics API: it hands out a shader and buffers, and judges
// what comes back. gl.hpp runs it on GL.
#pragma once

#include "../print/glsl.hpp"
#include "probe.hpp"
#include "probe_code.hpp"

namespace clmarshal {

/// Compile shader(), bind records() at binding 0 and lanes() at binding 1 as storage buffers (set 0 in
/// Vulkan), dispatch groups() x 1 x 1, and give both buffers' new contents to judge().
class GlslProbe {
public:
    /// Of the options, the native ones and `features` are used.
    explicit GlslProbe(const Layout& layout, GlslOptions options = {})
        : layout_(std::make_shared<const Layout>(layout)) {
        using namespace detail;
        options = {"probed", 0, {}, false, options.native_storage, options.native_float16, options.features};
        const std::string accessors = glsl_source(layout, options);
        const bool native_half = GlslNeeds::of(layout, options).float16;
        probe_ = std::make_shared<const Probe>(
            *layout_, ProbeRules{.inexact_division = true, .native_half = native_half, .record_multiple = 4});
        whole_ = holds_values(layout) && decoded_size(layout) <= most_values_with_doubles;
        // The accessors of a struct with doubles have no loops, and ours over it must go too.
        const bool unrolls = whole_ && first_field(layout, is_double);
        shader_ = text("#version $0\n$1$2$3", native_half ? 450 : 430, accessors,
                       unrolls ? "#pragma optionNV(unroll all)\n" : "",
                       main_function(Dialect(Language::glsl, native_half)));
    }

    const std::string& shader() const { return shader_; }
    std::size_t groups() const { return routes.size(); }

    /// The records to read, then dirty ones for each way of writing.
    std::vector<std::byte> records() const {
        std::vector<std::byte> bytes = probe_->readable();
        bytes.resize(bytes.size() * (1 + routes.size() - read_routes), detail::Probe::dirt);
        return bytes;
    }

    /// Room for each way of reading, then the values to write.
    std::vector<std::byte> lanes() const {
        const std::span values = std::as_bytes(std::span(probe_->values()));
        std::vector<std::byte> bytes(values.size() * (read_routes + 1));
        std::copy_backward(values.begin(), values.end(), bytes.end());
        return bytes;
    }

    Report judge(std::span<const std::byte> records_after, std::span<const std::byte> lanes_after,
                 std::string device_name) const {
        if (records_after.size() != records().size() || lanes_after.size() != lanes().size()) {
            detail::fail("$0: judge() takes the $1 bytes of records() and the $2 of lanes(), not $3 and $4.",
                         layout_->name, records().size(), lanes().size(), records_after.size(),
                         lanes_after.size());
        }
        detail::Lanes words(lanes_after.size() / 4);
        std::memcpy(words.data(), lanes_after.data(), lanes_after.size());
        Report report{std::move(device_name), {layout_->name}};
        for (std::size_t r = 0; r < routes.size(); ++r) {
            if (r < read_routes) {
                probe_->judge_read(&words[r * probe_->values().size()], routes[r], report);
            } else {
                probe_->judge_write(&records_after[(r - read_routes + 1) * probe_->readable().size()],
                                    routes[r], report);
            }
        }
        return report;
    }

private:
    // Each work-group takes one route. Where a layout lacks one, it takes another in its place.
    enum Route : unsigned { load, get, store, set, store_group };
    static constexpr std::array routes{"load", "get_*", "store", "set_*", "store_group"};
    static constexpr std::size_t read_routes = store;

    /// One invocation for each record, so that neighbours really do write at once.
    std::string main_function(const detail::Dialect& dialect) const {
        using namespace detail;
        const Layout named = with_device_names(*layout_, Language::glsl);
        const std::vector<Accessor> fields = accessors(*layout_, named, Language::glsl);
        const std::string type = whole_ ? dialect.type(record_field(named)) : "uint";
        Writer out;
        const auto visit = [&](const std::function<void(const Field&, const std::string& stem,
                                                        const Visited&)>& print_body) {
            for (const Accessor& a : fields) {
                if (!a.member.format()) continue;
                visit_elements(out, dialect, named, a.member,
                               [&](const Visited& at) { print_body(a.member.field(), a.stem, at); });
            }
        };
        out.line("layout(local_size_x = $0) in;", probe_->records());
        out.line("layout(std430, binding = 1) buffer cm_lane_block { uint cm_lanes[]; };");

        out.open("void cm_test_reading(uint cm_i, uint cm_lane, bool cm_whole)");
        if (whole_) out.line("$0 cm_v = probed_load(cm_i);", type);
        visit([&](const Field& field, const std::string& stem, const Visited& at) {
            if (layout_->bare) {
                out.line("$0 cm_x = cm_v;", at.type);
            } else {
                out.line("$0 cm_x = probed_$1$2(cm_i$3);", at.type, field.is_counter() ? "read" : "get", stem,
                         at.arguments);
                if (whole_ && !field.is_counter()) out.line("if (cm_whole) cm_x = cm_v$0;", at.member);
            }
            print_lanes(out, dialect, field, "cm_lanes", true);
        });
        out.close();

        // cm_record only gathers a record, so that a group's later ones bring no more setters to compile.
        for (const bool sets : {true, false}) {
            out.open(sets ? "$0 cm_test_writing(uint cm_i, uint cm_lane, bool cm_whole)"
                          : "$0 cm_record(uint cm_lane)",
                     type);
            out.line("$0 cm_v$1;", type, whole_ ? "" : " = 0u");
            visit([&](const Field& field, const std::string& stem, const Visited& at) {
                out.line("$0 cm_x;", at.type);
                print_lanes(out, dialect, field, "cm_lanes", false);
                if (whole_ && !field.is_counter()) out.line("cm_v$0 = cm_x;", at.member);
                if (!sets || layout_->bare) return;
                out.line(field.is_counter() ? "probed_add$0(cm_i$1, cm_x);"
                                            : "if (!cm_whole) probed_set$0(cm_i$1, cm_x);",
                         stem, at.arguments);
            });
            out.line("return cm_v;");
            out.close();
        }
        print_main(out, type);
        return out.source();
    }

    void print_main(detail::Writer& out, const std::string& type) const {
        const std::size_t group = glsl_group_size(*layout_);
        out.open("void main()");
        out.line("const uint cm_count = $0u, cm_width = $1u;", probe_->records(), probe_->lanes_per_record());
        out.line("const uint cm_load = $0u, cm_set = $1u, cm_store_group = $2u, cm_read_routes = $3u;", +load,
                 +set, +store_group, read_routes);
        out.line("uint cm_route = gl_WorkGroupID.x, cm_r = gl_LocalInvocationID.x;");
        out.open("if (cm_route < cm_read_routes)");
        out.line("cm_test_reading(cm_r, (cm_route * cm_count + cm_r) * cm_width, cm_route == cm_load);");
        out.line("return;");
        out.close();
        out.line("uint cm_i = (cm_route - cm_read_routes + 1u) * cm_count + cm_r;");
        out.line("uint cm_lane = (cm_read_routes * cm_count + cm_r) * cm_width;");
        out.line("bool cm_whole = $0;", !whole_ ? "false" : layout_->bare ? "true" : "cm_route != cm_set");
        out.line("$0 cm_vs[$1];", type, group);
        out.line("cm_vs[0] = cm_test_writing(cm_i, cm_lane, cm_whole);");
        if (whole_) {
            out.line("if (cm_whole && cm_route != cm_store_group) probed_store(cm_i, cm_vs[0]);");
            out.line("if (cm_route != cm_store_group || cm_r % $0u != 0u) return;", group);
            // No loop: NVIDIA's GL miscompiles structs that are copied in one, or indexed by its counter.
            for (std::size_t k = 1; k < group; ++k)
                out.line("cm_vs[$0] = cm_record(cm_lane + $0u * cm_width);", k);
            out.line("probed_store_group(cm_i / $0u, cm_vs);", group);
        }
        out.close();
    }

    std::shared_ptr<const Layout> layout_;
    std::shared_ptr<const detail::Probe> probe_;
    bool whole_ = false;
    std::string shader_;
};

}  // namespace clmarshal
