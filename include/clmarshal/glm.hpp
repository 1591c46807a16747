// GLM vectors, matrices and quaternions as members. Sizes and offsets come from the types themselves, since
// GLM's configuration macros change them.
#pragma once

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include "reflect/layout_of.hpp"

namespace clmarshal {

template <glm::length_t N, class T, glm::qualifier Q>
struct Adapter<glm::vec<N, T, Q>> {
    using type = std::conditional_t<N == 1, T, T[static_cast<std::size_t>(N)]>;
};

template <glm::length_t Columns, glm::length_t Rows, class T, glm::qualifier Q>
struct Adapter<glm::mat<Columns, Rows, T, Q>> {
    static Field field() {
        return detail::matrix_field<typename glm::mat<Columns, Rows, T, Q>::col_type>(Columns);
    }
};

template <class T, glm::qualifier Q>
struct Adapter<glm::qua<T, Q>> {
    static Field field() {
        using Quaternion = glm::qua<T, Q>;
        const Format xyzw = detail::element_field<T[4]>().format;
        return {.format = offsetof(Quaternion, x) == 0 ? xyzw : Format(xyzw->name + "-wxyz")};
    }
};

}  // namespace clmarshal
