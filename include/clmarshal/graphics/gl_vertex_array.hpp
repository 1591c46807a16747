// Vertex arrays from layouts, and layouts from vertex arrays.
#pragma once

#include "../reflect/layout_of.hpp"
#include "attributes.hpp"
#include "gl_buffer.hpp"

namespace clmarshal::gl {

/// The arguments of glVertexAttribFormat, or of its I or L form.
struct Attribute {
    enum class Form : std::uint8_t { floating, integer, doubles };

    std::string name;
    GLuint location = 0;
    GLint size = 0;  ///< 1 to 4, or GL_BGRA
    GLenum type = 0;
    bool normalized = false;
    Form form = Form::floating;
    GLuint offset = 0;
};

}  // namespace clmarshal::gl

namespace clmarshal::detail {

/// An octahedral vector is fetched as its two snorm codes, and a bool as an unsigned integer.
inline gl::Attribute gl_attribute(Format format) {
    using Form = gl::Attribute::Form;
    const Encoding how = format->encoding;
    return {.name = {},
            .size = format->swizzled() ? GL_BGRA : static_cast<GLint>(format->channels.size()),
            .type = format->gl_type,
            .normalized = how == Encoding::unorm || how == Encoding::snorm || how == Encoding::octahedral,
            .form = format->scalar == Scalar::f64   ? Form::doubles
                    : format->scalar == Scalar::f32 ? Form::floating
                                                    : Form::integer};
}

inline Format format_of(gl::Attribute attribute) {
    for (const GLenum type : std::array<GLenum, 5>{GL_FLOAT, GL_HALF_FLOAT, GL_DOUBLE, GL_FIXED,
                                                   GL_UNSIGNED_INT_10F_11F_11F_REV}) {
        if (attribute.type == type) attribute.normalized = false;  // GL ignores the flag for these
    }
    for (const Format format : all_formats()) {
        const gl::Attribute twin = gl_attribute(format);
        if (twin.size == attribute.size && twin.type == attribute.type &&
            twin.normalized == attribute.normalized && twin.form == attribute.form)
            return format;
    }
    fail("The attribute at location $0 has GL type 0x$1 and size $2, which no format matches.",
         attribute.location, hex(attribute.type), attribute.size);
}

/// GL 4.3 has every attribute type of the format table but this one.
inline void require_attribute_type(const Layout& layout, const gl::Attribute& attribute) {
    constexpr const char* extension = "GL_ARB_vertex_type_10f_11f_11f_rev";
    if (attribute.type != GL_UNSIGNED_INT_10F_11F_11F_REV || gl_version() >= 44 ||
        has_gl_extension(extension))
        return;
    fail(
        "$0.$1 is ufloat11-11-10, which as a vertex attribute needs GL 4.4 or $2, and this context has "
        "neither. "
        "Convert it to float16x3.",
        layout.name, attribute.name, extension);
}

class BoundVertexArray {
public:
    explicit BoundVertexArray(GLuint array)
        : previous_(static_cast<GLuint>(gl_integer(GL_VERTEX_ARRAY_BINDING))) {
        glBindVertexArray(array);
        if (array == 0 || gl_integer(GL_VERTEX_ARRAY_BINDING) != array) {
            glBindVertexArray(previous_);
            fail("$0 is not a vertex array of the current GL context.", array);
        }
    }
    BoundVertexArray(const BoundVertexArray&) = delete;
    BoundVertexArray& operator=(const BoundVertexArray&) = delete;
    ~BoundVertexArray() { glBindVertexArray(previous_); }

private:
    GLuint previous_;
};

}  // namespace clmarshal::detail

namespace clmarshal::gl {

inline std::vector<Attribute> attributes(const Layout& layout, GLuint first_location = 0) {
    std::vector<Attribute> list;
    for (const VertexAttribute& source : vertex_attributes(layout, GraphicsApi::gl, first_location)) {
        if (source.format->gl_type == 0)
            detail::fail("$0.$1 is $2, which GL has no vertex attribute for.", layout.name, source.name,
                         source.format->name);
        Attribute& attribute = list.emplace_back(detail::gl_attribute(source.format));
        attribute.name = source.name;
        attribute.location = source.location;
        attribute.offset = static_cast<GLuint>(source.offset);
    }
    return list;
}

struct VertexBinding {
    GLuint first_location = 0;
    std::optional<GLuint> binding{};  ///< without it, first_location, so that each call has its own
    std::size_t byte_offset = 0;
    GLuint divisor = 0;  ///< 1 for a record per instance
};

/// Enables and describes an attribute for each field, and binds `buffer` to them. Returns the attributes.
inline std::vector<Attribute> set_vertex_array(GLuint array, GLuint buffer, const Layout& layout,
                                               const VertexBinding& where = {}) {
    using namespace detail;
    std::vector<Attribute> list = attributes(layout, where.first_location);
    constexpr std::size_t longest_stride = 2048;  // what every driver takes; GL 4.3 cannot be asked
    if (layout.stride > longest_stride)
        fail("$0 has a stride of $1, and GL takes up to $2.", layout.name, layout.stride, longest_stride);
    if (list.back().location >= gl_integer(GL_MAX_VERTEX_ATTRIBS)) {
        fail("$0.$1 needs location $2, and the driver has $3.", layout.name, list.back().name,
             list.back().location, gl_integer(GL_MAX_VERTEX_ATTRIBS));
    }
    for (const VertexAttribute& attribute : vertex_attributes(layout, GraphicsApi::gl)) {
        if (where.byte_offset % attribute.format->alignment == 0) continue;
        fail("$0.$1 must be aligned to $2 bytes, but the records start at byte $3.", layout.name,
             attribute.name, attribute.format->alignment, where.byte_offset);
    }
    const GLuint binding = where.binding.value_or(where.first_location);
    if (binding >= gl_integer(GL_MAX_VERTEX_ATTRIB_BINDINGS))
        fail("$0: the driver has no vertex binding $1.", layout.name, binding);
    for (const Attribute& attribute : list) require_attribute_type(layout, attribute);
    const GlErrorScope errors(text("Setting the vertex attributes of $0", layout.name));
    const BoundVertexArray bound(array);
    glBindVertexBuffer(binding, buffer, static_cast<GLintptr>(where.byte_offset),
                       static_cast<GLsizei>(layout.stride));
    // Only now, since a name from glGenBuffers is no buffer until it is bound.
    if (buffer != 0) require_gl_buffer(buffer);
    for (const Attribute& a : list) {
        switch (a.form) {
            case Attribute::Form::floating:
                glVertexAttribFormat(a.location, a.size, a.type, a.normalized ? GL_TRUE : GL_FALSE, a.offset);
                break;
            case Attribute::Form::integer: glVertexAttribIFormat(a.location, a.size, a.type, a.offset); break;
            case Attribute::Form::doubles: glVertexAttribLFormat(a.location, a.size, a.type, a.offset); break;
        }
        glVertexAttribBinding(a.location, binding);
        glEnableVertexAttribArray(a.location);
    }
    glVertexBindingDivisor(binding, where.divisor);
    errors.check();
    return list;
}

template <class T>
std::vector<Attribute> set_vertex_array(GLuint array, GLuint buffer, const VertexBinding& where = {}) {
    return set_vertex_array(array, buffer, layout_of<T>(), where);
}

/// Records that a vertex array reads from one buffer.
struct VertexStream {
    Layout layout;
    GLuint buffer = 0;
    std::size_t byte_offset = 0;
    GLuint divisor = 0;
};

struct VertexArray {
    std::vector<VertexStream> streams;  ///< layouts are named Vertex, Vertex1 and so on
    GLuint index_buffer = 0;
};

/// Reads the enabled attributes of a live vertex array. Those that are interleaved in one buffer form one
/// stream, however they were set. `names[location]` names a field; the others become `attribute3` and so on.
inline VertexArray read_vertex_array(GLuint array, const std::vector<std::string>& names = {}) {
    using namespace detail;
    const BoundVertexArray bound(array);
    using Key = std::tuple<GLuint, std::size_t, GLuint, std::size_t>;  // buffer, stride, divisor, first byte
    std::multimap<Key, Field> found;
    for (GLuint location = 0; location < gl_integer(GL_MAX_VERTEX_ATTRIBS); ++location) {
        const auto value = [&](GLenum name) {
            GLint number = 0;
            glGetVertexAttribiv(location, name, &number);
            return static_cast<GLuint>(number);
        };
        if (value(GL_VERTEX_ATTRIB_ARRAY_ENABLED) == 0) continue;
        const auto of_binding = [&](GLenum name) {
            GLint64 number = 0;
            glGetInteger64i_v(name, value(GL_VERTEX_ATTRIB_BINDING), &number);
            return static_cast<std::size_t>(number);
        };
        using Form = Attribute::Form;
        const Form form = value(GL_VERTEX_ATTRIB_ARRAY_LONG) != 0      ? Form::doubles
                          : value(GL_VERTEX_ATTRIB_ARRAY_INTEGER) != 0 ? Form::integer
                                                                       : Form::floating;
        const Format format = format_of({{},
                                         location,
                                         static_cast<GLint>(value(GL_VERTEX_ATTRIB_ARRAY_SIZE)),
                                         value(GL_VERTEX_ATTRIB_ARRAY_TYPE),
                                         value(GL_VERTEX_ATTRIB_ARRAY_NORMALIZED) != 0,
                                         form,
                                         0});
        const Key key{value(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING), of_binding(GL_VERTEX_BINDING_STRIDE),
                      static_cast<GLuint>(of_binding(GL_VERTEX_BINDING_DIVISOR)),
                      of_binding(GL_VERTEX_BINDING_OFFSET) + value(GL_VERTEX_ATTRIB_RELATIVE_OFFSET)};
        if (std::get<0>(key) == 0 || std::get<1>(key) < format->size) {
            fail("The attribute at location $0 is no stream: it has buffer $1 and a stride of $2.", location,
                 std::get<0>(key), std::get<1>(key));
        }
        found.emplace(key, Field{.name = location < names.size() && !names[location].empty()
                                             ? names[location]
                                             : text("attribute$0", location),
                                 .format = format});
    }
    VertexArray result{{}, static_cast<GLuint>(gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING))};
    for (auto& [key, field] : found) {
        const auto [buffer, stride, divisor, at] = key;
        VertexStream* last = result.streams.empty() ? nullptr : &result.streams.back();
        field.offset = last != nullptr ? at - last->byte_offset : 0;
        if (last == nullptr || last->buffer != buffer || last->divisor != divisor ||
            !interleave(last->layout, field, stride)) {
            const std::string name = last == nullptr ? "Vertex" : text("Vertex$0", result.streams.size());
            last = &result.streams.emplace_back(VertexStream{{name, stride}, buffer, at, divisor});
            field.offset = 0;
            interleave(last->layout, field, stride);
        }
        last->layout.alignment = alignment_after(last->layout.alignment, last->byte_offset);
    }
    for (const VertexStream& stream : result.streams) validate(stream.layout);
    return result;
}

}  // namespace clmarshal::gl
