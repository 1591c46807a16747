// The host's side of kernels/bulk/transform.cl: its shape, its source and its launch.
#pragma once

#include "kernel_test.hpp"

namespace clmarshal::detail {

using Streams = std::span<const DynamicStream* const>;

/// The kernel for some input and output layouts, whatever code runs on the records.
class RecordProgram {
public:
    RecordProgram() = default;

    /// `layouts` are those of `inputs` input streams, then of the outputs.
    RecordProgram(const DeviceTraits& traits, std::vector<Layout> layouts, std::size_t inputs)
        : layouts_(std::move(layouts)), inputs_(inputs) {
        choose_shape(traits);
        const Repeat input_lines = describe_streams("Input", "in", std::span(layouts_).first(inputs));
        const Repeat output_lines = describe_streams("Output", "out", std::span(layouts_).subspan(inputs));
        source_ = text("#define CM_STEP $0\n$1$2", step_, shape_.defines(),
                       fill_in_lines(kernels::bulk_transform, {}, {input_lines, output_lines}));
    }

    const Shape& shape() const { return shape_; }

    /// To follow the accessors, last_parameters() and the definition of CM_APPLY.
    const std::string& source() const { return source_; }

    /// `base` is the index that the code sees for the first record. `bind_last` sets CM_LAST_PARAMETERS.
    template <class BindLast>
    void enqueue(cl_command_queue queue, const cl::Kernel& kernel, Streams inputs, Streams outputs,
                 std::size_t base, BindLast bind_last) const {
        const std::size_t count = inputs.front()->size();
        const std::size_t tiles = records_for_tiles(inputs, outputs) / shape_.group_records();
        const std::size_t rest = count - tiles * shape_.group_records();
        const std::size_t groups =
            tiles + divide_up(rest, shape_.tile_quads == 0 ? shape_.group_records() : shape_.group);
        Launch launch(kernel);
        for (const Streams streams : {inputs, outputs}) {
            for (const DynamicStream* stream : streams)
                launch.buffer(stream->underlying_buffer()()).u64(stream->byte_offset());
        }
        bind_last(launch.u64(count).u64(tiles).u64(base));
        if (count != 0) launch.enqueue(queue, groups, shape_.group);
    }

    /// Throws if the kernel moves a record wrongly. Returns false if the test does not suit the device.
    bool self_test(cl_context context, const DeviceTraits& traits, const std::string& options) const {
        std::string parameters;
        std::string arguments;
        std::string apply;
        for (std::size_t k = 0; k < layouts_.size(); ++k) {
            parameters += text(", global uint* cm_lanes$0", k);
            arguments += text(", cm_lanes$0", k);
            apply += text(" $0_$1$2, cm_lanes$3, cm_i);", ir::probe_name(layouts_[k].name),
                          k < inputs_ ? "show(&cm_in" : "make(&cm_out", k < inputs_ ? k : k - inputs_, k);
        }
        const std::string code = with_accessors(traits, layouts_, options)
                                     .kernels(text("$0$1#define CM_APPLY$2\n$3", lane_functions(layouts_),
                                                   last_parameters(parameters, arguments), apply, source()))
                                     .source();
        cl::Kernel kernel;
        return require_kernel_test(context, layouts_, code, options,
                                   [&](cl_command_queue queue, std::size_t offset, Report& report) {
                                       if (kernel() == nullptr)
                                           kernel =
                                               make_kernel(compile(context, code, options), "cm_transform");
                                       if (!shape_.suits(kernel, context)) return false;
                                       run_test(queue, kernel, offset, report);
                                       return true;
                                   });
    }

private:
    void choose_shape(const DeviceTraits& traits) {
        std::array<std::size_t, 2> sides{};
        std::size_t word_bundle = 1;  // records that make whole words in every stream
        for (std::size_t k = 0; k < layouts_.size(); ++k) {
            sides[k < inputs_ ? 0 : 1] += layouts_[k].stride;
            word_bundle = std::max(word_bundle, 4 / alignment_after(4, layouts_[k].stride));
        }
        record_bytes_ = std::max(sides[0], sides[1]);
        // A work-item needs a few dozen bytes in flight to fill the bus, and whole words spare it byte
        // accesses.
        std::size_t bundle = std::bit_ceil(divide_up(24, record_bytes_));
        if (word_bundle * record_bytes_ <= 64) bundle = std::max(bundle, word_bundle);
        const bool tiles_suit = std::all_of(layouts_.begin() + static_cast<std::ptrdiff_t>(inputs_),
                                            layouts_.end(), stores_through_tile);
        const std::size_t group = tiles_suit ? staged_group(traits, bundle * record_bytes_) : 0;
        shape_ = group != 0 ? Shape{group, bundle, 1} : direct_shape(traits, record_bytes_, 65536);
        if (group != 0 || record_bytes_ >= 8) return;
        // Short records fill a CPU's vectors only several at a time.
        if (has_quirk(Quirk::vectorises_work_items, traits)) shape_ = {traits.max_group, 1, 0};
        step_ = record_bytes_ <= 2 ? 16 : 4;
    }

    /// The blanks of each input or each output. It grows the tile to hold them side by side.
    Repeat describe_streams(const char* role, std::string_view id, std::span<const Layout> layouts) {
        Repeat lines{role, {}};
        const std::string name = role;
        std::size_t quads = 0;
        for (const Layout& layout : layouts) {
            const bool skew = wants_skew(shape_.bundle * layout.stride);
            Blanks blanks = record_blanks(layout, name);
            blanks.front().name += "Record";
            blanks.insert(blanks.end(), {{name, text("cm_$0$1", id, lines.all.size())},
                                         {name + "Skew", skew ? "1" : "0"},
                                         {name + "Region", std::to_string(4 * quads)}});
            lines.all.push_back(std::move(blanks));
            quads += tile_quads(shape_.group_records() * layout.stride, skew);
        }
        if (shape_.tile_quads != 0) shape_.tile_quads = std::max(shape_.tile_quads, quads);
        return lines;
    }

    /// A tile reads its last record's padding too. That must be in the stream, and must not be an output that
    /// the next group writes.
    std::size_t records_for_tiles(Streams inputs, Streams outputs) const {
        std::size_t records = shape_.tile_quads == 0 ? 0 : SIZE_MAX;
        for (const DynamicStream* in : inputs) {
            records = std::min(records, in->size_bytes() / in->layout().stride);
            for (const DynamicStream* out : outputs) {
                if (in->overlaps(*out) && out->place().address < in->place().address) return 0;
            }
        }
        return records;
    }

    void run_test(cl_command_queue queue, const cl::Kernel& kernel, std::size_t offset,
                  Report& report) const {
        std::vector<KnownRecords> known;
        std::vector<DynamicStream> streams;
        std::vector<cl::Buffer> lanes;
        for (std::size_t k = 0; k < layouts_.size(); ++k) {
            const KnownRecords& records =
                known.emplace_back(queue, layouts_[k], shape_.probe_records(record_bytes_), offset);
            streams.push_back(k < inputs_ ? records.input() : records.output());
            lanes.push_back(k < inputs_ ? records.blank_lanes() : records.given_lanes());
        }
        std::vector<const DynamicStream*> all;
        for (const DynamicStream& stream : streams) all.push_back(&stream);
        enqueue(queue, kernel, Streams(all).first(inputs_), Streams(all).subspan(inputs_), 0,
                [&](Launch& launch) {
                    for (const cl::Buffer& buffer : lanes) launch.buffer(buffer());
                });
        for (std::size_t k = 0; k < inputs_; ++k)
            known[k].judge_shown(lanes[k], "the bulk kernel's load", report);
        for (std::size_t k = inputs_; k < known.size(); ++k)
            known[k].judge_stored(streams[k], "the bulk kernel's store", report);
    }

    std::vector<Layout> layouts_;
    std::size_t inputs_ = 0;
    std::size_t record_bytes_ = 0;  ///< of all inputs or all outputs, whichever is more
    Shape shape_;
    std::size_t step_ = 1;
    std::string source_;
};

}  // namespace clmarshal::detail
