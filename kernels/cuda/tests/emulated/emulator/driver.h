// The driver, with two cards, and an NVRTC whose "cubin" is the source.
#pragma once

#include "grid.h"
#include <algorithm>
#include <sys/mman.h>

constexpr int INVALID_VALUE = 1, OUT_OF_MEMORY = 2, NO_DEVICE = 100, CAPTURE_INVALIDATED = 901;
// It is address space, of which only the touched pages cost anything.
constexpr size_t CARD_BYTES = size_t(6) << 30;

inline size_t whole_pages(size_t bytes) {
    const size_t page = sysconf(_SC_PAGESIZE);
    return (bytes + page - 1) / page * page;
}

// It starts as rubbish, and ends at a page that cannot be touched.
inline char* allocate(std::map<char*, size_t>& blocks, size_t bytes) {
    const size_t span = whole_pages(bytes);
    char* pages = (char*)mmap(nullptr, span + whole_pages(1), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(pages != MAP_FAILED && mprotect(pages, span, PROT_READ | PROT_WRITE) == 0);
    char* start = pages + (span - bytes) / 256 * 256;
    memset(start, 0xff, std::min<size_t>(bytes, 1 << 20));
    blocks[start] = bytes;
    return start;
}

// Queued work that still uses it will crash.
inline size_t release(std::map<char*, size_t>& blocks, char* start) {
    REQUIRE(blocks.count(start));
    const size_t bytes = blocks.extract(start).mapped();
    char* pages = start - uintptr_t(start) % whole_pages(1);
    mmap(pages, whole_pages(bytes), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0);
    return bytes;
}

inline int queue_copy(Context& context, void* to, const void* from, size_t bytes, bool to_device) {
    REQUIRE(holds(context.device, to_device ? to : from, bytes) && holds(context.pinned, to_device ? from : to, bytes));
    context.queue.push_back([=] { memcpy(to, from, bytes); });
    return 0;
}

extern "C" {
int cuInit(unsigned flags) { return flags ? INVALID_VALUE : fails("cuInit") ? NO_DEVICE : 0; }
int cuDriverGetVersion(int* version) { return *version = fails("cuDriverGetVersion") ? 11080 : 13000, 0; }
int cuGetErrorString(int, const char** text) { return *text = "an emulated error", 0; }
int cuDeviceGetCount(int* count) { return *count = 2, 0; }
int cuDeviceGet(int* device, int ordinal) { return *device = ordinal, ordinal < 2 ? 0 : INVALID_VALUE; }
int cuDeviceGetName(char* name, int size, int device) { return snprintf(name, size, "Emulated card %d", device), 0; }
int cuDeviceTotalMem_v2(size_t* bytes, int) { return *bytes = CARD_BYTES, 0; }

int cuDeviceGetAttribute(int* value, int attribute, int) {
    // The multiprocessors are few, so that small kernels loop and split. The others are the compute capability.
    return *value = std::map<int, int>{{16, 4}, {75, 9}, {76, 0}}.at(attribute), 0;
}

int cuDevicePrimaryCtxRetain(Context** context, int) { return *context = new Context, 0; }
int cuCtxSetCurrent(Context* context) { return current = context, 0; }
int cuStreamCreate(Context** stream, unsigned) { return *stream = &uncaptured(), 0; }
int cuStreamDestroy_v2(Context* stream) { return uncaptured(stream), 0; }

int cuDevicePrimaryCtxRelease_v2(int) {
    REQUIRE(current->device.empty() && current->pinned.empty() && current->modules.empty() && current->queue.empty());
    return fails("cuDevicePrimaryCtxRelease");
}

int cuStreamSynchronize(Context* stream) {
    for (Work& work : uncaptured(stream).queue) work();
    stream->queue.clear();
    return fails("cuStreamSynchronize");
}

int cuMemAlloc_v2(char** address, size_t bytes) {
    Context& context = uncaptured();
    if (bytes == 0) return INVALID_VALUE;
    if (fails("cuMemAlloc") || context.bytes_in_use + bytes > CARD_BYTES) return OUT_OF_MEMORY;
    context.bytes_in_use += bytes;
    return *address = allocate(context.device, bytes), 0;
}

int cuMemFree_v2(char* address) { return current->bytes_in_use -= release(uncaptured().device, address), 0; }
int cuMemHostAlloc(char** start, size_t bytes, unsigned) { return *start = allocate(uncaptured().pinned, bytes), 0; }
int cuMemFreeHost(char* start) { return release(uncaptured().pinned, start), 0; }

int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t bytes, Context* stream) {
    return queue_copy(uncaptured(stream), to, from, bytes, true);
}

int cuMemcpyDtoHAsync_v2(void* to, const void* from, size_t bytes, Context* stream) {
    return queue_copy(uncaptured(stream), to, from, bytes, false);
}

int cuModuleLoadData(Module** module, const char* image) {
    uncaptured().modules.insert(*module = new Module{image});
    current->uncompiled.insert(*module);
    return 0;
}

int cuModuleGetFunction(Module** function, Module* module, const char* name) {
    REQUIRE(uncaptured().modules.count(module) && module->source.find(name) != std::string::npos);
    if (watch().kernels.insert(module->name = name).second) watch().sources += module->source;
    return *function = module, 0;
}

int cuModuleUnload(Module* module) {
    REQUIRE(uncaptured().modules.erase(module));
    current->uncompiled.erase(module);
    return 0;
}

int cuLaunchKernel(Module* function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned size, unsigned size_y,
                   unsigned size_z, unsigned shared_bytes, Context* stream, void*** parameters, void** extra) {
    REQUIRE(stream == current && stream->modules.count(function) && !extra && shared_bytes == 0);
    REQUIRE(blocks >= 1 && blocks < 1u << 31 && size >= 1 && size <= 1024 && blocks_y * blocks_z * size_y * size_z == 1);
    void* words = *parameters[0];
    const bool skips = fails("cuLaunchKernel");
    (stream->capture ? *stream->capture : stream->queue).push_back([=] {
        REQUIRE(stream->modules.count(function) && holds(stream->device, words, 8));
        if (!function->library) compile_waiting(*stream);
        if (!skips) run_grid(*function, blocks, size, words);
    });
    return 0;
}

int cuStreamBeginCapture_v2(Context* stream, int) { return uncaptured(stream).capture = new std::vector<Work>, 0; }

int cuStreamEndCapture(Context* stream, std::vector<Work>** graph) {
    REQUIRE(stream == current && stream->capture);
    *graph = stream->capture;
    stream->capture = nullptr;
    return fails("cuStreamEndCapture") ? (*graph = nullptr, CAPTURE_INVALIDATED) : 0;
}

int cuGraphInstantiateWithFlags(std::vector<Work>** made, std::vector<Work>* graph, uint64_t) {
    return uncaptured(), *made = new std::vector<Work>(*graph), 0;
}

int cuGraphLaunch(std::vector<Work>* graph, Context* stream) {
    uncaptured(stream).queue.insert(stream->queue.end(), graph->begin(), graph->end());
    return fails("cuGraphLaunch");
}

int cuGraphDestroy(std::vector<Work>* graph) { return delete graph, 0; }
int cuGraphExecDestroy(std::vector<Work>* graph) { return delete graph, 0; }

int nvrtcVersion(int* major, int* minor) { return *major = 13, *minor = 0; }
int nvrtcGetNumSupportedArchs(int* count) { return *count = 1, 0; }
int nvrtcGetSupportedArchs(int* architectures) { return *architectures = 90, 0; }
int nvrtcCreateProgram(char** program, const char* source, const char*, int, void*, void*) { return *program = strdup(source), 0; }
int nvrtcDestroyProgram(char** program) { return free(*program), 0; }
int nvrtcCompileProgram(char*, int, const char**) { return 0; }
int nvrtcGetCUBINSize(char* program, size_t* size) { return *size = strlen(program) + 1, 0; }
int nvrtcGetCUBIN(char* program, char* image) { return strcpy(image, program), 0; }
// It never fails to compile, and it knows the card.
int nvrtcGetProgramLogSize() { abort(); }
int nvrtcGetProgramLog() { abort(); }
int nvrtcGetPTXSize() { abort(); }
int nvrtcGetPTX() { abort(); }
}
