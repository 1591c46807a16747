// Structs as other projects have them, with unions and bit-fields.
#pragma once

#include "support.hpp"

struct Shape {
    union {
        int child;
        float radius;
    };
    std::uint32_t id : 24, mask : 8;
};
CLMARSHAL_DESCRIBE(Shape, child, radius, id, mask)

struct Box {
    cl_float3 lower, upper;
};
CLMARSHAL_FORMAT(Box, lower, "float32x3")
CLMARSHAL_FORMAT(Box, upper, "float32x3")

struct Triangle {
    std::int32_t corners[3], shape, mask;
};

struct TreeNode {
    union {
        Box boxes[2];
        Triangle leaf;
    };
};
CLMARSHAL_DESCRIBE(TreeNode, boxes, leaf)

/// As ray-tracing APIs define an instance.
struct Instance {
    float m[12];
    std::uint32_t index : 24, mask : 8;
    std::uint32_t offset : 24, flags : 8;
    std::uint64_t address;
};
CLMARSHAL_DESCRIBE(Instance, m, index, mask, offset, flags, address)

/// Its bit-fields share bytes, and two bits belong to none.
struct Flags {
    std::int32_t level : 5;
    std::uint32_t : 2;
    std::uint32_t kind : 12;
    bool lit : 1;
    std::uint32_t rest : 12;
};
CLMARSHAL_DESCRIBE(Flags, level, kind, lit, rest)
