// A SPIR-V module's declarations, checked for damage. SPIRV-Cross trusts the ids that it is given.
#pragma once

#include <spirv_cross/spirv.h>

#include <map>
#include <set>
#include <span>

#include "../base/error.hpp"

namespace clmarshal::detail {

class SpirvModule {
public:
    explicit SpirvModule(std::span<const std::uint32_t> words) {
        if (words.size() < header_words || words[0] != SpvMagicNumber)
            fail("This is no SPIR-V module: it does not start with the header of one.");
        bound_ = words[3];
        if (bound_ > 0x3FFFFF) damaged(text("its header counts $0 ids", bound_));
        declarations.assign(words.begin(), words.begin() + header_words);
        for (at_ = header_words; at_ < words.size(); at_ += words[at_] >> 16U) {
            const std::size_t length = words[at_] >> 16U;
            if (length == 0 || length > words.size() - at_)
                damaged(length == 0 ? "an instruction has no length" : "it ends inside an instruction");
            take(words[at_] & 0xFFFFU, words.subspan(at_, length));
        }
        if (in_function_ || called_.empty() ||
            !std::includes(defined_.begin(), defined_.end(), called_.begin(), called_.end()))
            damaged("it ends before its functions do");
    }

    std::vector<std::uint32_t> declarations;  ///< the module without its code, which declares no memory
    std::map<std::uint32_t, std::uint32_t> element_types;  ///< of arrays
    std::map<std::uint32_t, std::uint32_t> referents;      ///< of buffer references; 0 until it is declared
    bool from_glsl = false;

private:
    using Words = std::span<const std::uint32_t>;
    static constexpr std::size_t header_words = 5;
    static constexpr std::size_t all = SIZE_MAX;

    /// An instruction that is kept: how many operands it has at least, and how many of the first are ids.
    struct Shape {
        std::size_t operands;
        std::size_t ids;
    };

    static const Shape* shape_of(std::uint32_t op) {
        // clang-format off
        static const std::map<std::uint32_t, Shape> shapes{
            {SpvOpEntryPoint, {3, 0}}, {SpvOpName, {2, 1}}, {SpvOpMemberName, {3, 1}}, {SpvOpDecorate, {2, 1}},
            {SpvOpMemberDecorate, {3, 1}}, {SpvOpDecorationGroup, {1, 1}}, {SpvOpGroupDecorate, {1, all}},
            {SpvOpGroupMemberDecorate, {1, all}}, {SpvOpTypeVoid, {1, 1}}, {SpvOpTypeBool, {1, 1}},
            {SpvOpTypeInt, {3, 1}}, {SpvOpTypeFloat, {2, 1}}, {SpvOpTypeVector, {3, 2}}, {SpvOpTypeMatrix, {3, 2}},
            {SpvOpTypeArray, {3, 3}}, {SpvOpTypeRuntimeArray, {2, 2}}, {SpvOpTypeStruct, {1, all}},
            {SpvOpTypePointer, {3, 1}}, {SpvOpTypeForwardPointer, {2, 1}}, {SpvOpConstant, {3, 2}},
            {SpvOpSpecConstant, {3, 2}}, {SpvOpVariable, {3, 2}}};
        // clang-format on
        const auto found = shapes.find(op);
        return found == shapes.end() ? nullptr : &found->second;
    }

    [[noreturn]] void damaged(const std::string& how) const {
        fail("The SPIR-V module is damaged at word $0: $1.", at_, how);
    }

    void take(std::uint32_t op, Words instruction) {
        const Words operands = instruction.subspan(1);
        if (op == SpvOpSource && !operands.empty())
            from_glsl = operands[0] == SpvSourceLanguageGLSL || operands[0] == SpvSourceLanguageESSL;
        if (op == SpvOpFunction || op == SpvOpFunctionEnd) {
            if (in_function_ == (op == SpvOpFunction) || (op == SpvOpFunction && operands.size() < 4))
                damaged("a function lacks its start or its end");
            if (op == SpvOpFunction) defined_.insert(operands[1]);
            in_function_ = !in_function_;
        }
        if (op == SpvOpFunctionCall && operands.size() > 2) called_.insert(operands[2]);
        const Shape* shape = shape_of(op);
        if (in_function_ || shape == nullptr) return;
        if (operands.size() < shape->operands) damaged("an instruction is too short");
        for (const std::uint32_t id : operands.first(std::min(shape->ids, operands.size()))) require_id(id);
        if ((op == SpvOpMemberName || op == SpvOpMemberDecorate) && operands[1] > 16383)
            damaged("a member's number is too large");
        if (op == SpvOpEntryPoint) called_.insert(require_id(operands[1]));
        if (!is_needed(op, operands)) return;
        if (op == SpvOpConstant || op == SpvOpSpecConstant) constants_.insert(operands[1]);
        if (op == SpvOpTypeArray &&
            !constants_.contains(operands[2])) {  // its length is computed later, as a run-time array's is
            declarations.insert(declarations.end(),
                                {3U << 16U | SpvOpTypeRuntimeArray, operands[0], operands[1]});
        } else {
            declarations.insert(declarations.end(), instruction.begin(), instruction.end());
        }
    }

    std::uint32_t require_id(std::uint32_t id) const {
        if (id == 0 || id >= bound_) damaged(text("there is no id $0", id));
        return id;
    }

    /// The types that a declaration is made of.
    static Words parts_of(std::uint32_t op, Words operands) {
        switch (op) {
            case SpvOpTypePointer: return operands.subspan(2, 1);
            case SpvOpTypeStruct: return operands.subspan(1);
            case SpvOpTypeVector:
            case SpvOpTypeMatrix:
            case SpvOpTypeArray:
            case SpvOpTypeRuntimeArray: return operands.subspan(1, 1);
            case SpvOpConstant:
            case SpvOpSpecConstant:
            case SpvOpVariable: return operands.first(1);
            default: return {};
        }
    }

    void declare(std::uint32_t id) {
        if (!declared_.insert(id).second) damaged("an id is declared twice");
    }

    /// What is made of images, samplers and other opaque types is left out. New kinds of those keep coming.
    bool is_needed(std::uint32_t op, Words operands) {
        const Words parts = parts_of(op, operands);
        const bool whole =
            std::all_of(parts.begin(), parts.end(), [&](std::uint32_t id) { return types_.contains(id); });
        if (op >= SpvOpTypeVoid && op <= SpvOpTypeForwardPointer) {
            take_type(op, operands, whole);
        } else if (!parts.empty()) {
            declare(operands[1]);
        }
        return (op != SpvOpVariable || is_interface(operands)) && whole;
    }

    void take_type(std::uint32_t op, Words operands, bool whole) {
        const std::uint32_t id = operands[0];
        const bool announced = op == SpvOpTypePointer && referents.contains(id) && referents[id] == 0;
        if (!announced) declare(id);
        const bool is_array = op == SpvOpTypeArray || op == SpvOpTypeRuntimeArray;
        if (is_array) element_types[id] = operands[1];
        if (op == SpvOpTypePointer) storage_classes_[id] = operands[1];
        if ((op == SpvOpTypePointer || op == SpvOpTypeForwardPointer) &&
            operands[1] == SpvStorageClassPhysicalStorageBuffer)
            referents[id] = op == SpvOpTypePointer ? require_id(operands[2]) : 0;
        if (!whole) return;
        types_.insert(id);
        const std::uint32_t inner = is_array || op == SpvOpTypePointer ? parts_of(op, operands)[0] : 0;
        if (op == SpvOpTypeStruct || (of_structs_.contains(inner) && !referents.contains(inner)))
            of_structs_.insert(id);
    }

    /// Whether a variable is a block or an input.
    bool is_interface(Words variable) const {
        const std::uint32_t storage = variable[2];
        const bool is_block = storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
                              storage == SpvStorageClassPushConstant;
        if (!is_block && storage != SpvStorageClassInput) return false;
        if (!storage_classes_.contains(variable[0]) || storage_classes_.at(variable[0]) != storage ||
            variable.size() > 3)
            damaged("a variable's type is no pointer to it");
        if (is_block && !of_structs_.contains(variable[0]))
            damaged("a block's type is unknown, or no struct");
        return true;
    }

    std::uint32_t bound_ = 0;
    std::size_t at_ = 0;
    bool in_function_ = false;
    std::set<std::uint32_t> declared_;
    std::set<std::uint32_t> types_;       ///< those that are kept
    std::set<std::uint32_t> of_structs_;  ///< structs, and arrays of and pointers to those
    std::map<std::uint32_t, std::uint32_t> storage_classes_;  ///< of pointers
    std::set<std::uint32_t> constants_;
    std::set<std::uint32_t> defined_;
    std::set<std::uint32_t> called_;
};

}  // namespace clmarshal::detail
