// Numbers, arrays, and the types of libraries that we know.
#include "types.hpp"

namespace clmarshal::cli {

using util::fail;
using util::text;

namespace {

/// One step toward the type behind a typedef or a qualified name. Nothing at the end.
std::optional<CXType> unwrapped(CXType type) {
    if (type.kind == CXType_Elaborated) return clang_Type_getNamedType(type);
    if (type.kind == CXType_Typedef)
        return clang_getTypedefDeclUnderlyingType(clang_getTypeDeclaration(type));
    return std::nullopt;
}

bool is_signed(CXType integer) { return integer.kind >= CXType_Char_S && integer.kind <= CXType_Int128; }

/// Nothing for a type that is no number.
Format number_format(CXType type) {
    const std::size_t size = bytes_in(type);
    if (type.kind == CXType_Bool) return "bool8";
    if (type.kind >= CXType_Char_U && type.kind <= CXType_Int128 && size <= 8)
        return text("$0int$1", is_signed(type) ? "s" : "u", 8 * size);
    if (type.kind == CXType_Half || type.kind == CXType_Float16 || type.kind == CXType_Float ||
        type.kind == CXType_Double)
        return text("float$0", 8 * size);
    return type.kind == CXType_BFloat16 ? "bfloat16" : Format();
}

Field enum_field(CXType type) {
    const CXCursor declaration = clang_getTypeDeclaration(type);
    const CXType integer = clang_getCanonicalType(clang_getEnumDeclIntegerType(declaration));
    Origin origin{.any_sign = true, .enum_name = name_of(declaration)};
    for (const CXCursor child : children_of(declaration)) {
        if (child.kind != CXCursor_EnumConstantDecl) continue;
        // C's enumerators are ints whatever the enum is, so values are compared by their bits.
        const auto bits = static_cast<std::int64_t>(clang_getEnumConstantDeclUnsignedValue(child));
        const std::int64_t value = clang_getEnumConstantDeclValue(child);
        origin.enumerators.push_back(
            {name_of(child), bytes_in(integer) >= 4 || is_signed(integer) ? value : bits});
    }
    return {.format = number_format(integer), .origin = std::make_shared<const Origin>(std::move(origin))};
}

Field repeated(Field element, std::size_t count, std::size_t stride) {
    element.dimensions.insert(element.dimensions.begin(), {count, stride});
    return element;
}

Field vector_of(Field component, std::size_t count) {
    if (count <= 4) return {.format = vector_format(component.format, count)};
    component.wide_vector = count == 8 || count == 16;
    return repeated(component, count, component.format->size);
}

Field matrix_of(const Field& component, std::size_t columns, std::size_t rows, std::size_t size) {
    Field matrix = repeated(vector_of(component, rows), columns, size / columns);
    matrix.matrix = is_float(component.format->scalar);
    return matrix;
}

}  // namespace

void TypeReader::read(CXType type, Declaration& declaration) {
    unportable_.clear();
    depth_ = 0;
    Layout& layout = declaration.block.layout;
    const std::shared_ptr<const Origin> origin = layout.origin;
    try {
        // An instance of a template that nothing has used yet has no layout.
        if (clang_Type_getSizeOf(type) < 0 && clang_Type_getNumTemplateArguments(type) > 0)
            type = unit_.type_named(source_spelling(type)).value_or(type);
        if (clang_Type_getSizeOf(type) < 0) fail("it is declared, but not defined.");
        Field field = field_of(type, declaration.name());
        if (field.record && field.dimensions.empty()) {
            layout = *field.record;
            if (const auto record = records_.find(identity_of(type)); record != records_.end())
                declaration.tail = record->second.tail;
        } else {
            field.name = "value";
            layout = {.name = declaration.name(),
                      .fields = {field},
                      .bare = field.format && field.dimensions.empty() && !field.is_counter()};
        }
        if (layout.name.empty()) layout.name = util::device_type_name(declaration.name());
        layout.alignment = static_cast<std::size_t>(clang_Type_getAlignOf(type));
        layout.stride = util::round_up(bytes_in(type), layout.alignment);
        validate(layout);
    } catch (const Error& error) {
        layout = {};
        declaration.block.problem = error.what();
    }
    layout.origin = origin;
    declaration.unportable = unportable_;
}

Field TypeReader::field_of(CXType type, const std::string& name) {
    CXType written = type;
    for (std::optional<CXType> next = type; next; next = unwrapped(written)) {
        written = *next;
        const std::string alias = written.kind == CXType_Typedef ? take(clang_getTypedefName(written)) : "";
        // To a compiler, cl_float3 is cl_float4.
        if (!alias.starts_with("cl_") || !alias.ends_with('3')) continue;
        Field four = field_of(clang_getCanonicalType(written), name);
        if (four.format && four.format->components == 4)
            four.format = four.format->name.substr(0, four.format->name.size() - 1) + '3';
        return four;
    }
    const CXType real = clang_getCanonicalType(type);
    const CXType element = clang_getElementType(written.kind == real.kind ? written : real);
    const auto count = static_cast<std::size_t>(std::max(clang_getNumElements(real), 0LL));
    if (const Format format = number_format(real)) {
        // Whether plain char has a sign is the compiler's choice.
        const bool plain_char = real.kind == CXType_Char_U || real.kind == CXType_Char_S;
        return {.format = format,
                .origin = plain_char && !arrays_stay_
                              ? std::make_shared<const Origin>(Origin{.any_sign = true})
                              : nullptr};
    }
    switch (real.kind) {
        case CXType_Enum: return enum_field(real);
        case CXType_Atomic: return field_of(clang_Type_getValueType(real), name);
        case CXType_Complex: return vector_of(field_of(element, name), 2);
        case CXType_Vector:
        case CXType_ExtVector: return vector_of(field_of(element, name), count);
        case CXType_IncompleteArray:
        case CXType_ConstantArray:
            if (count != 0) return array_of(element, count, name);
            unportable_ = text("$0 is an array without a length. Ask for the type of its elements.", name);
            return repeated(field_of(element, name), 0, bytes_in(element));
        case CXType_Pointer:
            unportable_ = text(
                "$0 is a pointer, which means nothing on another device. Store an index into a second "
                "stream.",
                name);
            return {.format = text("uint$0", 8 * bytes_in(real)),
                    .origin = std::make_shared<const Origin>(Origin{.any_sign = true})};
        case CXType_Record:
            if (std::optional<Field> known = library_type(written, name)) return *known;
            return {.record = record_of(declared_type(real), name)};
        default:
            fail("$0 has the type `$1`, which cannot be shared with a device.", name,
                 take(clang_getTypeSpelling(type)));
    }
}

Field TypeReader::array_of(CXType element, std::size_t count, const std::string& name) {
    const Field one = field_of(element, name);
    const bool number = one.format && one.format->components == 1 && one.dimensions.empty() &&
                        one.format->scalar != Scalar::boolean && !one.is_counter() &&
                        clang_getCanonicalType(element).kind != CXType_Enum &&
                        one.format->size == bytes_in(element);
    if (!number || count < 2 || count > 4 || arrays_stay_) return repeated(one, count, bytes_in(element));
    return {.format = vector_format(one.format, count),
            .origin = std::make_shared<const Origin>(
                Origin{.any_sign = one.origin && one.origin->any_sign, .from_array = true})};
}

/// The vectors, matrices and compact values of OpenCL's headers, the standard library, GLM and clmarshal.
std::optional<Field> TypeReader::library_type(CXType written, const std::string& name) {
    const CXType type = declared_type(written);
    const std::string identity = identity_of(type);
    if (const auto format = annotations_.type_formats.find(identity);
        format != annotations_.type_formats.end()) {
        Field field{.format = "uint8"};
        if (bytes_in(type) > 1) field = repeated(field, bytes_in(type), 1);
        reformat(field, format->second, name);
        return field;
    }
    if (const auto adapter = annotations_.adapters.find(identity); adapter != annotations_.adapters.end())
        return field_of(adapter->second, name);

    const CXCursor declaration = clang_getTypeDeclaration(type);
    for (const CXCursor arm :
         declaration.kind == CXCursor_UnionDecl ? fields_of(type) : std::vector<CXCursor>()) {
        const CXType array = clang_getCanonicalType(clang_getCursorType(arm));
        if (name_of(arm) != "s" || array.kind != CXType_ConstantArray || bytes_in(array) != bytes_in(type))
            continue;
        const Field component = field_of(clang_getElementType(array), name);
        if (component.format && component.format->components == 1 && component.dimensions.empty())
            return vector_of(component, static_cast<std::size_t>(clang_getNumElements(array)));
    }

    const std::vector<std::string> scopes = scopes_of(declaration);
    const std::string library = scopes.empty() ? "" : scopes.front();
    const std::string known = library + "::" + name_of(declaration);
    // As it was written, an argument keeps its typedef's name.
    const auto argument = [&](unsigned k) {
        const bool direct = written.kind != CXType_Record &&
                            name_of(clang_getTypeDeclaration(written)) == name_of(declaration);
        return clang_Type_getTemplateArgumentAsType(direct ? written : type, k);
    };
    const auto number = [&](std::size_t k) {
        return std::size_t{std::stoul(template_arguments(type).at(k))};
    };
    const auto named_vector = [&](unsigned component, std::size_t count) {
        Field vector = array_of(argument(component), count, name);
        vector.origin.reset();
        return vector;
    };
    if (known == "std::array") return array_of(argument(0), number(1), name);
    if (known == "clmarshal::vec") return named_vector(0, number(1));
    if (known == "std::atomic") return field_of(argument(0), name);
    if (known == "std::complex") return vector_of(field_of(argument(0), name), 2);
    if (known == "clmarshal::mat")
        return matrix_of(field_of(argument(0), name), number(1),
                         bytes_in(type) / number(1) / bytes_in(argument(0)), bytes_in(type));
    if (known == "glm::vec") return number(0) == 1 ? field_of(argument(1), name) : named_vector(1, number(0));
    if (known == "glm::mat")
        return matrix_of(field_of(argument(2), name), number(0), number(1), bytes_in(type));
    if (known == "glm::qua")
        return Field{.format = text("$0x4$1", field_of(argument(0), name).format->name,
                                    clang_Type_getOffsetOf(type, "x") == 0 ? "" : "-wxyz")};
    if (library == "std" && known != "std::pair")
        fail(
            "$0 is a $1, whose bytes only the host understands. Use a fixed-size array, or an offset into a "
            "second stream.",
            name, known);
    return std::nullopt;
}

}  // namespace clmarshal::cli
