// Faults are planted in each route that moves records, and whatever would run it must refuse to be built.
#include "support/device.hpp"
#include "support/stand_in.hpp"

namespace route_fault_test {

struct Gapped {
    std::uint8_t tag;
    cm::vec3 position;
};

enum class User : std::uint8_t {
    self_test,
    append,
    groups,
    padded_groups,
    pasted_groups,
    transform,
    filter,
    ordered_filter,
    capture
};

struct Fault {
    const char* what;
    User user;
    bool staged;
    const char* right;
    const char* wrong;
    const char* report;
};

class PlantedFaultInARoute : public OnDevice, public testing::WithParamInterface<Fault> {
protected:
    void use(User user, const std::string& options) {
        static constexpr const char* groups =
            "kernel void k(global $0_packed* p) { local $0_tile tile; $0_store_$1(p, 0, 0, $0_load(p, 0), "
            "&tile); }";
        switch (user) {
            case User::self_test: cm::self_test<Vertex>(context, device, options).throw_if_failed(); break;
            case User::append:
                cm::build<Vertex>(context, "kernel void k(CM_APPENDER(Vertex, out)) {}", options);
                break;
            case User::groups: cm::build<Vertex>(context, text(groups, "Vertex", "group"), options); break;
            case User::padded_groups:
                cm::build<Gapped>(context, text(groups, "Gapped", "group"), options);
                break;
            case User::pasted_groups:
                cm::build<Vertex>(context, "#define STORE(how) Vertex_store_##how", options);
                break;
            case User::transform: cm::Transform<Vertex>(context, "", options); break;
            case User::filter: cm::Filter<Vertex>(context, "true", options); break;
            case User::ordered_filter: cm::OrderedFilter<Vertex>(context, "true", options); break;
            case User::capture: cm::Capture(context, cm::layout_of<Vertex>(), {}, options); break;
        }
    }
};

TEST_P(PlantedFaultInARoute, IsCaught) {
    const Fault& fault = GetParam();
    const ScopedVariable staged("CLMARSHAL_STAGED", fault.staged ? "1" : "0");
    StandIn driver;
    bool planted = false;
    driver.rewrite_source = [&](const std::string& source) {
        if (source.find(fault.right) == std::string::npos) return source;
        planted = true;
        return replaced(source, fault.right, fault.wrong);
    };
    // The options make this a test that has not passed before.
    EXPECT_REFUSED(use(fault.user, text("-DFAULT_$0", fault.what)), fault.report);
    EXPECT_TRUE(planted);
}

constexpr const char* wide_fill = "CM_READ128(global, cm_from + 16 * cm_quad)";
constexpr const char* wrong_wide_fill = "CM_READ128(global, cm_from + 16 * cm_quad).yxzw";
constexpr const char* word_fill = "= CM_READ32(global, cm_from + 4 * cm_word)";
constexpr const char* wrong_word_fill = "= ~CM_READ32(global, cm_from + 4 * cm_word)";
constexpr const char* wide_drain = "CM_READ128(local, cm_from)";
constexpr const char* wrong_wide_drain = "CM_READ128(local, cm_from).xywz";
constexpr const char* word_drain = "CM_WRITE32(global, cm_to, cm_word)";
constexpr const char* wrong_word_drain = "CM_WRITE32(global, cm_to, cm_word + 1)";

INSTANTIATE_TEST_SUITE_P(
    Routes, PlantedFaultInARoute,
    testing::Values(
        Fault{"AppendThatStoresNothing", User::self_test, false, "if (cm_slots.y != 0) Vertex_store",
              "if (false) Vertex_store", "Vertex_append"},
        Fault{"AppendThatLosesItsOffset", User::append, false, "cm_buffer, cm_state->cm_offset",
              "cm_buffer, 0", "Vertex_append"},
        Fault{"UncountedDrop", User::append, false, "cm_tally(cm_state->cm_dropped, cm_count - cm_fit);", "",
              "0 dropped"},
        Fault{"FillUnderSelfTest", User::self_test, true, wide_fill, wrong_wide_fill, "Vertex_load_group"},
        Fault{"UnalignedGroupFill", User::groups, true, word_fill, wrong_word_fill, "Vertex_load_group"},
        Fault{"GroupDrain", User::groups, true, wide_drain, wrong_wide_drain, "Vertex_store_group"},
        Fault{"GroupDrainUnderAPastedName", User::pasted_groups, true, word_drain, wrong_word_drain,
              "_group on"},
        Fault{"DrainOverPadding", User::padded_groups, true, "if (cm_owned == 15)", "if (cm_owned != 0)",
              "which is padding"},
        Fault{"GroupThatMakesNoRun", User::groups, true, "if (cm_run == 0 && cm_i < cm_count) Vertex_store",
              "if (false) Vertex_store", "Vertex_store_group"},
        Fault{"GroupRank", User::groups, false, "cm_shared.x + cm_rank", "cm_shared.x",
              "Vertex_append_group"},
        Fault{"TransformFill", User::transform, true, wide_fill, wrong_wide_fill, "the bulk kernel's load"},
        Fault{"TransformDrain", User::transform, true, word_drain, wrong_word_drain,
              "the bulk kernel's store"},
        Fault{"TransformRecord", User::transform, false, "(cm_streams.cm_out0, cm_i, ",
              "(cm_streams.cm_out0, cm_i & ~1UL, ", "the bulk kernel's store"},
        Fault{"FilterFill", User::filter, true, word_fill, wrong_word_fill, "the filter's load"},
        Fault{"FilterDrain", User::filter, true, wide_drain, wrong_wide_drain, "other records"},
        Fault{"FilterCopy", User::filter, false, "cm_source[cm_chosen[cm_k]]", "cm_source[0]",
              "other records"},
        Fault{"FilterScan", User::ordered_filter, true, "cm_runs[cm_k] = cm_slot;", "cm_runs[cm_k] = 0;",
              "other records"},
        Fault{"CaptureDrain", User::capture, true, wide_drain, wrong_wide_drain, "the capture kernel"},
        Fault{"CaptureIndex", User::capture, false, "uint16_packed*)cm_indices, cm_k)",
              "uint16_packed*)cm_indices, cm_k / 2)", "16-bit indices"}),
    [](const testing::TestParamInfo<Fault>& fault) { return fault.param.what; });

}  // namespace route_fault_test
