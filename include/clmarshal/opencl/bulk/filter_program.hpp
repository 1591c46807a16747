// The host's side of kernels/bulk/filter.cl: its shape, its source and its launches.
#pragma once

#include "kernel_test.hpp"
#include "user_code.hpp"

namespace clmarshal::detail {

/// The kernels for one layout, whatever the predicate. One thread at a time may use it.
class FilterProgram {
public:
    FilterProgram(cl_context context, const DeviceTraits& traits, Layout layout, Order order)
        : context_(context), layout_(std::move(layout)), ordered_(order == Order::kept) {
        const std::size_t stride = layout_.stride;
        const std::size_t bundle = std::min<std::size_t>(std::bit_ceil(divide_up(48, stride)), 16);
        const std::size_t group = staged_group(traits, bundle * stride);
        skew_ = wants_skew((ordered_ ? bundle : 1) * stride);
        shape_ = group != 0 ? Shape{group, bundle, tile_quads(group * bundle * stride, skew_)}
                            : direct_shape(traits, stride, 16384);
        // The scan is one group's loop over the runs, so where groups are wide, runs must still be long.
        if (group == 0 && ordered_) shape_.bundle = std::max(shape_.bundle, divide_up(4096, stride));
    }

    /// To follow the accessors, and the definitions of CM_KEEP and CM_LAST_PARAMETERS.
    std::string source() const {
        Blanks blanks = record_blanks(layout_);
        blanks.push_back({"RecordSkew", skew_ ? "1" : "0"});
        // Matches are copied with their padding.
        return text("#define CM_ORDERED $0\n$1$2$3", ordered_, shape_.defines(),
                    shape_.tile_quads != 0 ? tile_writer("cm_bytes", {1}) : "",
                    fill_in(kernels::bulk_filter, blanks));
    }

    /// Returns whether the kernels suit the device.
    bool build(const std::string& code, const std::string& options) {
        const cl::Program program = compile(context_, code, options);
        kernel_ = make_kernel(program, "cm_filter");
        if (ordered_) scan_ = make_kernel(program, "cm_filter_scan");
        return shape_.suits(kernel_, context_) && (!ordered_ || shape_.suits(scan_, context_));
    }

    /// Waits, and gives the number of matches. `in` has 1 to 2^31 records. `bind_last` sets
    /// CM_LAST_PARAMETERS.
    template <class BindLast>
    std::size_t run(cl_command_queue queue, const DynamicStream& in, const DynamicStream& out,
                    std::size_t base, BindLast bind_last) {
        const std::size_t groups = divide_up(in.size(), shape_.group_records());
        const std::size_t runs = shape_.tile_quads != 0 ? groups : divide_up(in.size(), shape_.bundle);
        if (ordered_ && runs > run_capacity_) {
            runs_ = make_buffer(context_, runs * sizeof(cl_uint));
            run_capacity_ = runs;
        }
        // After a failed call the total is unknown, so it starts afresh.
        if (!total_so_far_) total_ = copy_to_buffer(context_, Lanes{0});
        const cl_uint before = std::exchange(total_so_far_, std::nullopt).value_or(0);
        const auto pass = [&](bool counting) {
            Launch launch(kernel_);
            for (const DynamicStream* stream : {&in, &out})
                launch.buffer(stream->underlying_buffer()())
                    .u64(stream->byte_offset())
                    .u64(stream->size_bytes());
            launch.u64(in.size()).u64(base).buffer(total_()).u32(before).buffer(ordered_ ? runs_()
                                                                                         : total_());
            bind_last(launch.u32(counting ? 1 : 0));
            launch.enqueue(queue, groups, shape_.group);
        };
        if (ordered_) {
            pass(true);
            Launch(scan_).buffer(runs_()).u32(runs).buffer(total_()).enqueue(queue, 1, shape_.group);
        }
        pass(false);
        cl_uint after = 0;
        read_buffer(queue, total_(), 0, {reinterpret_cast<std::byte*>(&after), sizeof(after)});
        total_so_far_ = after;
        return after - before;
    }

    /// Throws if the kernel reads, counts or copies a record wrongly. Returns false if the test does not suit
    /// the device.
    bool self_test(const DeviceTraits& traits, const std::string& options) const {
        const std::string predicate = text(
            "CM_INLINE uint cm_shows(const $1 cm_v, ulong cm_i, global uint* cm_lanes) {\n"
            "    $0_show(&cm_v, cm_lanes, cm_i);\n    return $2;\n}\n"
            "#define CM_KEEP(cm_record, cm_index) cm_shows(cm_record, cm_index, cm_lanes)\n$3",
            ir::probe_name(layout_.name), opencl_value_type(layout_), probe_keeps_code("cm_i"),
            last_parameters(", global uint* cm_lanes", ", cm_lanes"));
        const std::string code = with_accessors(traits, {layout_}, options)
                                     .kernels(lane_functions({layout_}) + predicate + source())
                                     .source();
        std::optional<FilterProgram> test;
        return require_kernel_test(
            context_, {layout_}, code, options,
            [&](cl_command_queue queue, std::size_t offset, Report& report) {
                if (!test && !test.emplace(*this).build(code, options)) return false;
                const KnownRecords known(queue, layout_, shape_.probe_records(layout_.stride), offset);
                const DynamicStream out = known.output();
                const cl::Buffer lanes = known.blank_lanes();
                const std::size_t kept =
                    test->run(queue, known.input(), out, 0, [&](Launch& launch) { launch.buffer(lanes()); });
                known.judge_shown(lanes, "the filter's load", report);
                known.judge_kept(out, kept, known.probe().readable(), ordered_, "the filter", report);
                return true;
            });
    }

private:
    cl_context context_;
    Layout layout_;
    bool ordered_;
    bool skew_ = false;
    Shape shape_;
    cl::Kernel kernel_;
    cl::Kernel scan_;
    cl::Buffer total_;
    std::optional<cl_uint> total_so_far_;
    cl::Buffer runs_;
    std::size_t run_capacity_ = 0;
};

}  // namespace clmarshal::detail
