// An emulated card's state, and the hooks through which tests watch it and break it.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

// A call that NVIDIA's documentation forbids ends the test.
#define REQUIRE(condition) \
    ((condition) ? void() : (fprintf(stderr, "emulator: %s:%d: %s\n", __FILE__, __LINE__, #condition), abort()))

using Work = std::function<void()>;
struct Module;

// It is its own stream, too. Work waits in the queue for as long as CUDA allows, which shows up wrong lifetimes.
struct Context {
    std::vector<Work> queue;
    std::vector<Work>* capture = nullptr;
    std::map<char*, size_t> device, pinned;
    size_t bytes_in_use = 0;
    std::set<Module*> modules, uncompiled;
};

struct Watch {
    std::map<std::string, int> calls;
    std::set<std::string> failing, kernels;
    std::string sources;
};

inline thread_local Context* current;

inline Watch& watch() {
    // Never destroyed, since a back end may be dropped while its thread ends.
    static thread_local Watch* mine = new Watch;
    return *mine;
}

// Counts an event, and says whether the test wants it to go wrong.
inline bool fails(const std::string& event) {
    watch().calls[event]++;
    return watch().failing.count(event);
}

// The context, for a call that is not allowed during a capture.
inline Context& uncaptured(void* expected = current) {
    REQUIRE(current && current == expected && !current->capture);
    return *current;
}

inline bool holds(const std::map<char*, size_t>& blocks, const void* start, size_t bytes) {
    auto block = blocks.upper_bound((char*)start);
    return block != blocks.begin() && (--block, (char*)start + bytes <= block->first + block->second);
}

// What cuBLASLt assumes unless it is told otherwise, and what satisfies cuDNN.
inline void require_operand(const Context& context, const void* start, size_t bytes) {
    REQUIRE(bytes == 0 || (uintptr_t(start) % 256 == 0 && holds(context.device, start, bytes)));
}

// An array of float or double.
struct Numbers {
    const void* start;
    size_t size;

    double get(size_t i) const { return size == 4 ? ((float*)start)[i] : ((double*)start)[i]; }
    void set(size_t i, double x) const { size == 4 ? ((float*)start)[i] = x : ((double*)start)[i] = x; }
};

extern "C" {
int emulator_count(const char* event) { return watch().calls[event]; }
void emulator_fail(const char* event) { watch().failing.insert(event); }
const char* emulator_sources() { return watch().sources.c_str(); }
}
