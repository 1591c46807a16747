// layout_of<T>(): from a C++ type to a Layout. Templates end here.
#pragma once

#include <array>

#include "../layout/builder.hpp"
#include "../layout/reformat.hpp"
#include "bases.hpp"
#include "bit_field.hpp"
#include "customize.hpp"
#include "inherit.hpp"
#include "types.hpp"

namespace clmarshal {

template <class T, std::size_t N>
struct Adapter<std::array<T, N>> {
    using type = T[N];
};

template <class T, std::size_t N>
struct Adapter<vec<T, N>> {
    using type = T[N];
};

namespace detail {

template <class T>
concept Adapted = requires {
    typename Adapter<T>::type;
};
template <class T>
concept AdaptedByField = requires {
    Adapter<T>::field();
};
template <class T>
concept Described = boost::describe::has_describe_members<T>::value;

template <class T>
inline constexpr bool is_compact_scalar = false;
template <FormatName Name, class Bits, Encoding How>
inline constexpr bool is_compact_scalar<compact_scalar<Name, Bits, How>> = true;
template <class T>
inline constexpr bool is_compact = is_compact_scalar<T> || std::is_same_v<T, atomic_u32>;
template <FormatName Name, class Bits, std::size_t N>
inline constexpr bool is_compact<compact_vector<Name, Bits, N>> = true;

/// The format of a 16-bit float that the compiler has, or null.
template <class T>
inline constexpr const char* compiler_float = nullptr;
#ifdef __FLT16_MAX__
__extension__ template <>
inline constexpr const char* compiler_float<_Float16> = "float16";
#endif
#ifdef __BFLT16_MAX__
template <>
inline constexpr const char* compiler_float<__bf16> = "bfloat16";
#endif

/// Two to four of these in an array make a vector.
template <class T>
concept Number = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) || is_compact_scalar<T> ||
                 compiler_float<T> != nullptr;

/// cl_float4 and kin, recognised without the OpenCL headers.
template <class T>
concept ClVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> && sizeof(T::s) == sizeof(T);

/// A type that is reflected member by member.
template <class T>
concept IsStruct = (std::is_class_v<T> || std::is_union_v<T>)&&!Adapted<T> && !AdaptedByField<T> &&
                   !is_compact<T> && !ClVector<T> && !HasTypeFormat<TypeTag<T>>;

/// Reflection cannot list its arms.
template <class T>
struct IsUnknownUnion : std::bool_constant<std::is_union_v<T> && IsStruct<T> && !Described<T>> {};

/// Strings, containers, views and smart pointers.
template <class T>
concept HoldsPointer = !std::is_aggregate_v<T> && !Described<T> &&
                       (
                           requires(T & t) {
                               t.begin();
                               t.end();
                           } ||
                           requires { typename T::element_type; });

template <class T>
Field element_field();

inline Field array_of(Field element, std::size_t count, std::size_t stride) {
    element.dimensions.insert(element.dimensions.begin(), {count, stride});
    return element;
}

/// Names a member's unnamed struct type after the member.
inline void name_struct(Field& field, const std::string& outer_name) {
    Layout named = *field.record;
    named.name = text("$0_$1", outer_name, field.name);
    field.record = std::make_shared<const Layout>(std::move(named));
}

template <class T>
std::string type_name() {
    if constexpr (HasName<TypeTag<T>>) {
        return clmarshal_name(TypeTag<T>{});
    } else {
        return unqualified_name(spell_type<T>());
    }
}

/// What CLMARSHAL_FORMAT says of a member, for the first of `Classes` that has one; otherwise null.
template <class Owner, std::uint64_t NameHash, class Class, class... Classes>
constexpr const char* format_override() {
    if constexpr (HasFormat<MemberTag<Class, Owner, NameHash>>) {
        return clmarshal_format(MemberTag<Class, Owner, NameHash>{});
    } else if constexpr (sizeof...(Classes) != 0) {
        return format_override<Owner, NameHash, Classes...>();
    } else {
        return nullptr;
    }
}

template <class T>
std::size_t offset_in_specimen(const volatile void* address) {
    return reinterpret_cast<std::uintptr_t>(address) - reinterpret_cast<std::uintptr_t>(&specimen<T>);
}

template <class Member>
void add_member(Layout& layout, std::string_view name, std::size_t offset, const char* format_name) {
    if constexpr (!std::is_empty_v<Member>) {
        Field field = element_field<std::remove_cv_t<Member>>();
        field.name = name;
        field.offset += offset;
        if (field.record && field.record->name.empty()) name_struct(field, layout.name);
        if (format_name != nullptr) reformat(field, format_name, text("$0.$1", layout.name, name));
        layout.fields.push_back(std::move(field));
    }
}

template <class T, std::size_t... I>
void add_aggregate_members(Layout& layout, std::index_sequence<I...> /*members*/) {
    (add_member<std::remove_pointer_t<decltype(member_address<T, I>())>>(
         layout, member_name<T, I>(), offset_in_specimen<T>(constant_address<T, I>),
         format_override<T, hash(member_name<T, I>()), T>()),
     ...);
}

template <class T, std::uint64_t NameHash, class... Heirs, class Member, class Owner>
void add_listed_member(Layout& layout, std::string_view name, Member Owner::*pointer) {
    add_member<Member>(layout, name, offset_in_specimen<T>(__builtin_addressof(specimen<T>.value.*pointer)),
                       format_override<Owner, NameHash, Heirs..., T, Owner>());
}

template <class T, class... Heirs, template <class...> class List, class... Descriptor>
void add_listed_members(Layout& layout, List<Descriptor...> /*members*/) {
    (add_listed_member<T, hash(Descriptor::name), Heirs...>(layout, Descriptor::name, Descriptor::pointer),
     ...);
}

/// Takes each member that CLMARSHAL_DESCRIBE lists.
template <class T, class... Heirs>
struct MemberTaker {
    Layout& layout;

    template <std::uint64_t NameHash, class Point, class Read>
    void take(std::string_view name, Point point, Read read) const {
        if constexpr (std::is_invocable_v<Point, T*>) {
            add_listed_member<T, NameHash, Heirs...>(layout, name, point(static_cast<T*>(nullptr)));
        } else {
            layout.fields.emplace_back(bit_field_of<T>(read)).name = name;
        }
    }
};

template <class BaseDescriptor>
using BaseType = typename BaseDescriptor::type;

template <class Base>
using NeedsDescription = std::bool_constant<!Described<Base> && !std::is_empty_v<Base>>;

/// The fields of a described T, its described bases' included. `Heirs` are the classes through which the
/// struct named `layout_name` inherits from T, beginning with that struct.
template <class T, class... Heirs>
std::vector<Field> described_fields(const std::string& layout_name) {
    namespace describe = boost::describe;
    using NamedBases =
        boost::mp11::mp_transform<BaseType, describe::describe_bases<T, describe::mod_any_access>>;
    static_assert(
        boost::mp11::mp_none_of<NamedBases, NeedsDescription>::value,
        "clmarshal: this struct's description names a base that is not described. Describe it too.");
    std::vector<BaseFields> bases;
    for_each_described_base<T>([&]<class Base>(std::type_identity<Base> /*base*/) {
        if constexpr (UniqueBaseOf<Base, T>) {
            bases.push_back({type_name<Base>(), boost::mp11::mp_find<NamedBases, Base>::value,
                             offset_in_specimen<T>(as_base<Base>(__builtin_addressof(specimen<T>.value))),
                             described_fields<Base, Heirs..., T>(layout_name)});
        } else {
            static_assert(std::is_empty_v<Base>,
                          "clmarshal: this struct inherits a described base twice. Describe the classes in "
                          "between, whose names then tell the two apart.");
        }
    });
    Layout own{layout_name};
    add_listed_members<T, Heirs...>(own, describe::describe_members<T, describe::mod_any_access>());
    if constexpr (requires { clmarshal_members(TypeTag<T>{}, MemberTaker<T, Heirs...>{own}); })
        clmarshal_members(TypeTag<T>{}, MemberTaker<T, Heirs...>{own});
    return with_inherited(std::move(own.fields), std::move(bases));
}

template <class>
inline constexpr bool never = false;

template <class T>
Layout struct_layout() {
    Layout layout{type_name<T>(), sizeof(T), alignof(T)};
    if constexpr (std::is_polymorphic_v<T>) {
        static_assert(never<T>,
                      "clmarshal: a type with virtual functions holds a host pointer. Move its data into a "
                      "plain struct.");
    } else if constexpr (HoldsPointer<T> || !std::is_trivially_destructible_v<T>) {
        static_assert(
            never<T>,
            "clmarshal: a string, container or smart pointer keeps its data elsewhere on the host. Use a "
            "fixed-size array, or an offset into a second stream. The struct must need no destructor.");
    } else if constexpr (HasVirtualBase<T>) {
        static_assert(
            never<T>,
            "clmarshal: a type with a virtual base holds a host pointer. Inherit without `virtual`, "
            "or move its data into a plain struct.");
    } else if constexpr (Described<T> && std::is_final_v<T> && MayHaveVirtualBase<T>) {
        static_assert(
            never<T>,
            "clmarshal: this final type may have a virtual base, which holds a host pointer. Inherit "
            "without `virtual`; if you already do, remove `final` or default the copy constructor.");
    } else if constexpr (Described<T>) {
        layout.fields = described_fields<T>(layout.name);
        mark_unions(layout);
    } else if constexpr (std::is_union_v<T>) {
        static_assert(never<T>,
                      "clmarshal: reflection cannot see a union's arms. List them after it: "
                      "CLMARSHAL_DESCRIBE(Type, a, b).");
    } else if constexpr (!std::is_aggregate_v<T> || HasBase<T>) {
        static_assert(never<T>,
                      "clmarshal: this type has constructors, private members or a base class. List its "
                      "members with CLMARSHAL_DESCRIBE(Type, a, b), or specialise clmarshal::Adapter. For "
                      "GLM, include <clmarshal/glm.hpp>; for a counter, use clmarshal::atomic_u32.");
    } else if constexpr (!std::is_standard_layout_v<T> && !std::is_copy_assignable_v<T>) {
        static_assert(never<T>,
                      "clmarshal: a reference member is a host address. Store the value, or an index into a "
                      "second stream.");
    } else if constexpr (member_count<T>() == 0) {
        static_assert(
            never<T>,
            "clmarshal: cannot count this struct's members: it has none, more than 100, or one with no "
            "default constructor. Nest some in a struct, or list them with CLMARSHAL_DESCRIBE(Type, a, b).");
    } else if constexpr (member_count<T>() == has_unknown_union) {
        static_assert(never<T>,
                      "clmarshal: reflection cannot see the arms of a union in this struct. If it is "
                      "anonymous, list them with the other members after the struct: "
                      "CLMARSHAL_DESCRIBE(Type, a, b). Otherwise list them after the union.");
    } else if constexpr (!HasAddresses<T>) {
        static_assert(never<T>,
                      "clmarshal: reflection cannot see bit-fields, or the members of a packed struct. List "
                      "the members after the struct: CLMARSHAL_DESCRIBE(Type, a, b).");
    } else {
        add_aggregate_members<T>(layout, std::make_index_sequence<member_count<T>()>());
    }
    return layout;
}

/// A nameless field at offset 0 that describes T.
template <class T>
Field element_field() {
    if constexpr (AdaptedByField<T>) {
        return Adapter<T>::field();
    } else if constexpr (HasTypeFormat<TypeTag<T>>) {
        Field field = element_field<std::conditional_t<sizeof(T) == 1, std::byte, std::byte[sizeof(T)]>>();
        field.origin.reset();
        reformat(field, clmarshal_type_format(TypeTag<T>{}), type_name<T>());
        return field;
    } else if constexpr (Adapted<T>) {
        static_assert(sizeof(typename Adapter<T>::type) <= sizeof(T),
                      "clmarshal: Adapter<T>::type is larger than T.");
        Field field = element_field<typename Adapter<T>::type>();
        if constexpr (requires(T t) { t.x; }) field.origin.reset();
        return field;
    } else if constexpr (is_compact<T>) {
        return {.format = T::format_name};
    } else if constexpr (std::is_enum_v<T>) {
        Field field = element_field<std::underlying_type_t<T>>();
        field.origin = std::make_shared<const Origin>(Origin{.any_sign = true});
        return field;
    } else if constexpr (compiler_float<T> != nullptr) {
        return {.format = compiler_float<T>};
    } else if constexpr (std::is_same_v<T, bool>) {
        return {.format = scalar_format(Scalar::boolean)};
    } else if constexpr (std::is_integral_v<T> && sizeof(T) <= 8) {
        return {.format = scalar_format(integer_scalar(sizeof(T), std::is_signed_v<T>)),
                .origin = std::is_same_v<T, char> ? std::make_shared<const Origin>(Origin{.any_sign = true})
                                                  : nullptr};
    } else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>) {
        return {.format = scalar_format(sizeof(T) == 4 ? Scalar::f32 : Scalar::f64)};
    } else if constexpr (std::is_bounded_array_v<T>) {
        using Element = std::remove_cv_t<std::remove_extent_t<T>>;
        constexpr std::size_t count = std::extent_v<T>;
        if constexpr (Number<Element> && count >= 2 && count <= 4) {
            return {.format = vector_format(element_field<Element>().format, count),
                    .origin = std::make_shared<const Origin>(
                        Origin{.any_sign = std::is_same_v<Element, char>, .from_array = true})};
        } else {
            return array_of(element_field<Element>(), count, sizeof(Element));
        }
    } else if constexpr (ClVector<T>) {
        Field field = element_field<decltype(T::s)>();
        field.origin.reset();
        field.wide_vector = std::extent_v<decltype(T::s)> >= 8;
        return field;
    } else if constexpr (IsStruct<T>) {
        return {.record = std::make_shared<const Layout>(struct_layout<T>())};
    } else if constexpr (std::is_pointer_v<T> || std::is_member_pointer_v<T> || std::is_null_pointer_v<T>) {
        static_assert(
            never<T>,
            "clmarshal: a pointer means nothing on the device. Store an index into a second stream.");
        return {};
    } else {
        static_assert(never<T>,
                      "clmarshal: devices have no such type. Use float, double, clmarshal::half or an "
                      "integer of up to 64 bits.");
        return {};
    }
}

/// The layout of a stream whose records are each one `element`, for types that are not reflected structs.
inline Layout stream_layout(Field element, std::size_t size, std::size_t alignment) {
    Layout layout;
    if (element.record && element.dimensions.empty() && element.offset == 0) {
        layout = *element.record;
    } else {
        layout = element.record ? Layout{element.record->name} : element_layout(element.format);
        for (const Dimension& dimension : element.dimensions)
            layout.name += text("_array$0", dimension.count);
        if (size != tight_stride(element)) layout.name += text("_stride$0", size);
        layout.bare = layout.bare && element.dimensions.empty();
        element.name = std::string("value");
        layout.fields = {std::move(element)};
    }
    layout.stride = size;
    layout.alignment = alignment;
    return layout;
}

template <class T>
Layout make_layout() {
    if constexpr (IsStruct<T>) {
        return struct_layout<T>();
    } else {
        return stream_layout(element_field<T>(), sizeof(T), alignof(T));
    }
}

/// Describes a column-major matrix whose columns are of type Column.
template <class Column>
Field matrix_field(std::size_t columns) {
    Field field = array_of(element_field<Column>(), columns, sizeof(Column));
    field.matrix = is_float(field.format->scalar);
    return field;
}

/// Records whose bytes are about to be written. T need have no default constructor.
template <class T>
std::vector<T> blank_records(std::size_t count) {
    if constexpr (std::is_default_constructible_v<T>) {
        return std::vector<T>(count);
    } else {
        return std::vector<T>(count, std::bit_cast<T>(std::array<std::byte, sizeof(T)>{}));
    }
}

}  // namespace detail

template <class T, std::size_t Columns, std::size_t Rows>
struct Adapter<mat<T, Columns, Rows>> {
    static Field field() { return detail::matrix_field<vec<T, Rows>>(Columns); }
};

/// The layout of a struct, or of a bare element such as `half` or `u16vec3`.
template <class T>
const Layout& layout_of() {
    static const Layout layout = detail::make_layout<std::remove_cv_t<T>>();
    return layout;
}

template <class... Types>
std::vector<Layout> layouts_of() {
    return std::vector<Layout>{layout_of<Types>()...};
}

}  // namespace clmarshal
