// The host's side of kernels/transform.cl: its shape, its source and its launch.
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
        streams_ = list_streams("INPUTS", "in", std::span(layouts_).first(inputs));
        streams_ += list_streams("OUTPUTS", "out", std::span(layouts_).subspan(inputs));
    }

    const Shape& shape() const { return shape_; }

    /// To follow the accessors, and the definitions of CM_APPLY and CM_LAST_PARAMETERS.
    std::string source() const {
        return text("#define CM_STEP $0\n$1$2$3", step_, shape_.defines(), streams_, kernels::transform_cl);
    }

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
        std::string apply;
        for (std::size_t k = 0; k < layouts_.size(); ++k) {
            parameters += text(", global uint* cm_lanes$0", k);
            apply += text(k < inputs_ ? " cm_show_$0(&cm_in$1, cm_lanes$3, cm_i);"
                                      : " cm_make_$0(&cm_out$2, cm_lanes$3, cm_i);",
                          layouts_[k].name, k, k - inputs_, k);
        }
        const std::string code = with_accessors(traits, layouts_, options)
                                     .ours(text("$0#define CM_LAST_PARAMETERS $1\n#define CM_APPLY$2\n$3",
                                                lane_functions(layouts_), parameters, apply, source()))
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
        const std::size_t group = staged_group(traits, bundle * record_bytes_);
        shape_ = group != 0 ? Shape{group, bundle, 1} : direct_shape(traits, record_bytes_, 65536);
        if (group != 0 || record_bytes_ >= 8) return;
        // Short records fill a CPU's vectors only several at a time. Intel's compiler does that across
        // work-items.
        if (traits.platform.starts_with("Intel")) shape_ = {traits.max_group, 1, 0};
        step_ = record_bytes_ <= 2 ? 16 : 4;
    }

    /// Defines CM_INPUTS or CM_OUTPUTS, and grows the tile to hold those streams side by side.
    std::string list_streams(std::string_view macro, std::string_view id, std::span<const Layout> layouts) {
        std::string list = text("#define CM_$0(CM_X)", macro);
        std::size_t quads = 0;
        for (std::size_t k = 0; k < layouts.size(); ++k) {
            const Layout& layout = layouts[k];
            const bool skew = wants_skew(shape_.bundle * layout.stride);
            list += text(" CM_X(cm_$0$1, $2, $3, $4, $5, $6)", id, k, layout.name, opencl_value_type(layout),
                         layout.stride, skew, 4 * quads);
            quads += tile_quads(shape_.group_records() * layout.stride, skew);
        }
        if (shape_.tile_quads != 0) shape_.tile_quads = std::max(shape_.tile_quads, quads);
        return list + '\n';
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
    std::string streams_;
};

}  // namespace clmarshal::detail
