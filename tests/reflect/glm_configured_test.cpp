// GLM's configuration changes its types, so this file is a program of its own.
#define GLM_FORCE_QUAT_DATA_WXYZ
#define GLM_FORCE_INTRINSICS
#define GLM_FORCE_DEFAULT_ALIGNED_GENTYPES
#include <gtest/gtest.h>

#include <clmarshal/glm.hpp>
#include <clmarshal/host/view.hpp>

struct Pose {
    glm::vec3 p;
    glm::quat q;
    glm::mat3 m;
};

TEST(Glm, AlignedVectorsAndQuaternionsWithWFirst) {
    const clmarshal::Layout& layout = clmarshal::layout_of<Pose>();
    EXPECT_EQ(clmarshal::detail::signature(layout),
              "Pose{p:float32x3@0;q:float32x4-wxyz@16;m:float32x3[3*16]m@32;}80");
    Pose pose{};
    pose.q.x = 1;
    pose.q.w = 4;
    const clmarshal::ConstView view(layout, std::as_bytes(std::span(&pose, 1)));
    EXPECT_EQ(view.get<clmarshal::vec4>(0, "q"), (clmarshal::vec4{1, 0, 0, 4}));
}
