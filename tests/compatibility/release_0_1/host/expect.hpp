#pragma once

#include <stdexcept>

#define EXPECT(condition) ((condition) ? void() : throw std::logic_error("expected " #condition))
