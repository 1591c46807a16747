// Byte maps of a layout, for the terminal and as SVG.
#pragma once

#include "explain/svg.hpp"
#include "explain/text.hpp"
