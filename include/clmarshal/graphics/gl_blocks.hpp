// The uniform and storage blocks of a linked GL program, as its driver has laid them out.
#pragma once

#include <charconv>

#include "../reflect/layout_of.hpp"
#include "gl_buffer.hpp"
#include "shader_block.hpp"

namespace clmarshal {
namespace detail {

/// One name in a variable's path, and its subscripts.
struct GlPathStep {
    std::string name;
    std::vector<std::size_t> subscripts{};
};

/// GL lists each variable that has a basic type, once for each element of the arrays round it.
struct GlVariable {
    std::vector<GlPathStep> path;
    Field value;          ///< with its offset from the block's start, and only its own innermost array
    Dimension top_level;  ///< a storage block's outermost array, of which only the first element is listed
};

/// A number, a vector or a matrix, whose vectors are `matrix_stride` bytes apart.
inline Field gl_value(GLenum type, std::size_t matrix_stride, bool row_major) {
    // GL numbers the vectors of a family in a row, and its matrices in two rows.
    struct Family {
        const char* format;
        GLenum single, vec2, mat2, mat2x3;
    };
    constexpr Family families[]{{"float32", GL_FLOAT, GL_FLOAT_VEC2, GL_FLOAT_MAT2, GL_FLOAT_MAT2x3},
                                {"float64", GL_DOUBLE, GL_DOUBLE_VEC2, GL_DOUBLE_MAT2, GL_DOUBLE_MAT2x3},
                                {"sint32", GL_INT, GL_INT_VEC2, 0, 0},
                                {"uint32", GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2, 0, 0},
                                {"uint32", GL_BOOL, GL_BOOL_VEC2, 0, 0},
                                {"sint64", 0x140E, 0x8FE9, 0, 0},
                                {"uint64", 0x140F, 0x8FF5, 0, 0}};  // GL_ARB_gpu_shader_int64
    constexpr std::array<std::size_t, 2> oblong[]{{2, 3}, {2, 4}, {3, 2}, {3, 4}, {4, 2}, {4, 3}};
    for (const Family& family : families) {
        Field field;
        if (family.single == GL_BOOL) field.origin = std::make_shared<const Origin>(Origin{.any_sign = true});
        if (type == family.single || type - family.vec2 < 3) {
            field.format = vector_format(family.format, type == family.single ? 1 : 2 + type - family.vec2);
            return field;
        }
        if (family.mat2 == 0 || (type - family.mat2 >= 3 && type - family.mat2x3 >= 6)) continue;
        const std::size_t side = 2 + type - family.mat2;
        const std::array columns_and_rows =
            type - family.mat2 < 3 ? std::array{side, side} : oblong[type - family.mat2x3];
        field.format = vector_format(family.format, columns_and_rows[row_major ? 0 : 1]);
        field.dimensions = {{columns_and_rows[row_major ? 1 : 0], matrix_stride}};
        field.matrix = true;
        if (row_major) field.origin = std::make_shared<const Origin>(Origin{.row_major = true});
        return field;
    }
    fail("it has a member of GL type 0x$0, which no format matches.", hex(type, 4));
}

inline std::string gl_resource_name(GLuint program, GLenum kind, GLuint index) {
    const GLenum property = GL_NAME_LENGTH;
    GLint length = 0;
    glGetProgramResourceiv(program, kind, index, 1, &property, 1, nullptr, &length);
    std::string name(static_cast<std::size_t>(length), '\0');
    glGetProgramResourceName(program, kind, index, length, &length, name.data());
    return name.substr(0, static_cast<std::size_t>(length));
}

inline GlVariable gl_variable(GLuint program, GLenum kind, GLuint index, const std::string& block) {
    const auto property = [&](GLenum which) {
        GLint value = 0;
        glGetProgramResourceiv(program, kind, index, 1, &which, 1, nullptr, &value);
        return static_cast<std::size_t>(std::max(value, 0));
    };
    GlVariable variable{{},
                        gl_value(static_cast<GLenum>(property(GL_TYPE)), property(GL_MATRIX_STRIDE),
                                 property(GL_IS_ROW_MAJOR) != 0),
                        {}};
    variable.value.offset = property(GL_OFFSET);
    if (kind == GL_BUFFER_VARIABLE)
        variable.top_level = {property(GL_TOP_LEVEL_ARRAY_SIZE), property(GL_TOP_LEVEL_ARRAY_STRIDE)};
    const std::string name = gl_resource_name(program, kind, index);
    for (const std::string& step :
         split(name.substr(name.starts_with(block + '.') ? block.size() + 1 : 0), '.')) {
        const std::vector<std::string> parts = split(step, '[');
        variable.path.push_back({parts.front()});
        for (const std::string& part : std::span(parts).subspan(1))
            std::from_chars(part.data(), part.data() + part.size(),
                            variable.path.back().subscripts.emplace_back());
    }
    if (variable.path.empty())
        fail("its members have no names. Check a program made from SPIR-V with check_shader().");
    if (property(GL_ARRAY_STRIDE) != 0 && !variable.path.back().subscripts.empty()) {
        variable.path.back().subscripts.pop_back();
        variable.value.dimensions.insert(variable.value.dimensions.begin(),
                                         {property(GL_ARRAY_SIZE), property(GL_ARRAY_STRIDE)});
    }
    return variable;
}

/// The fields of the struct at `depth` in the paths of `variables`, which are sorted by offset. It starts at
/// `base`.
inline std::vector<Field> gl_fields(std::span<const GlVariable> variables, std::size_t depth,
                                    std::size_t base) {
    std::vector<Field> fields;
    while (!variables.empty()) {
        const GlVariable& first = variables.front();
        const GlPathStep& step = first.path[depth];
        std::vector<Dimension> arrays(step.subscripts.size(), {1, 0});
        std::size_t count = 0;
        std::size_t in_first_element = 0;
        for (; count < variables.size() && variables[count].path[depth].name == step.name; ++count) {
            const std::vector<std::size_t>& subscripts = variables[count].path[depth].subscripts;
            in_first_element += subscripts == step.subscripts ? 1U : 0U;
            for (std::size_t d = 0; d < arrays.size(); ++d) {
                if (subscripts.at(d) == 1 && arrays[d].stride == 0)
                    arrays[d].stride = variables[count].value.offset - first.value.offset;
                arrays[d].count = std::max(arrays[d].count, subscripts[d] + 1);
            }
        }
        if (depth == 0 && !arrays.empty() && first.top_level.stride != 0) arrays.front() = first.top_level;
        Field field = first.value;
        if (depth + 1 < first.path.size()) {
            Layout inner{.fields =
                             gl_fields(variables.first(in_first_element), depth + 1, first.value.offset)};
            inner.stride = inner.extent();
            field = {.record = std::make_shared<const Layout>(std::move(inner))};
        }
        // GL does not tell the stride of an array of one.
        for (Dimension& array : arrays)
            array.stride = array.stride != 0 ? array.stride : round_up(field.extent(), 16);
        field.dimensions.insert(field.dimensions.begin(), arrays.begin(), arrays.end());
        field.name = step.name;
        field.offset = first.value.offset - base;
        fields.push_back(std::move(field));
        variables = variables.subspan(count);
    }
    return fields;
}

inline ShaderBlock gl_block(GLuint program, bool storage, GLuint index) {
    const GLenum kind = storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK;
    const std::string listed = gl_resource_name(program, kind, index);
    const std::string name = listed.substr(0, listed.find('['));
    ShaderBlock block{{name}, text("$0 block `$1`", storage ? "storage" : "uniform", name)};
    const GLenum how_many = GL_NUM_ACTIVE_VARIABLES;
    const GLenum which = GL_ACTIVE_VARIABLES;
    GLint count = 0;
    glGetProgramResourceiv(program, kind, index, 1, &how_many, 1, nullptr, &count);
    std::vector<GLint> indices(static_cast<std::size_t>(count));
    glGetProgramResourceiv(program, kind, index, 1, &which, count, nullptr, indices.data());
    try {
        std::vector<GlVariable> variables;
        for (const GLint variable : indices)
            variables.push_back(gl_variable(program, storage ? GL_BUFFER_VARIABLE : GL_UNIFORM,
                                            static_cast<GLuint>(variable), name));
        if (variables.empty()) fail("the driver lists none of its members.");
        std::sort(variables.begin(), variables.end(),
                  [](const GlVariable& a, const GlVariable& b) { return a.value.offset < b.value.offset; });
        block.layout = {.name = name, .fields = gl_fields(variables, 0, 0)};
        if (std::vector<Dimension>& last = block.layout.fields.back().dimensions;
            !last.empty() && last.front().count == 0) {
            block.kind = BlockKind::open_ended;
            last.front().count = 1;
        }
        block.layout.stride = block.layout.extent();
    } catch (const Error& error) {
        block.problem = error.what();
    }
    return block;
}

}  // namespace detail

namespace gl {

/// The active uniform and storage blocks of a program. Throws unless it is linked.
inline std::vector<ShaderBlock> program_blocks(GLuint program) {
    GLint linked = GL_FALSE;
    if (glIsProgram(program) == GL_TRUE) glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked != GL_TRUE) detail::fail("GL program $0 is not linked, or no context is current.", program);
    std::vector<ShaderBlock> blocks;
    for (const bool storage : {false, true}) {
        GLint count = 0;
        glGetProgramInterfaceiv(program, storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK,
                                GL_ACTIVE_RESOURCES, &count);
        for (GLint k = 0; k < count; ++k)
            detail::add_block(blocks, detail::gl_block(program, storage, static_cast<GLuint>(k)));
    }
    return blocks;
}

/// Checks the layout against the program's block of that name, or an element of its array. Throws if it has
/// no such block.
inline Report check_block(const Layout& layout, GLuint program, std::string_view name) {
    return clmarshal::check_block(layout, program_blocks(program), name);
}

template <class T>
Report check_block(GLuint program, std::string_view name) {
    return check_block(layout_of<T>(), program, name);
}

}  // namespace gl
}  // namespace clmarshal
