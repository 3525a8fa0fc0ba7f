// Builds kernels for the host, and runs a grid of them. A block's threads take turns between barriers, as coroutines.
#pragma once

#include "state.h"
#include <csetjmp>
#include <dlfcn.h>
#include <ucontext.h>
#include <unistd.h>

struct Module {
    std::string source, name;
    void* library = nullptr;
};

// One run of the compiler for all the kernels that were loaded since the last.
inline void compile_waiting(Context& context) {
    std::string path = BUILD_FOLDER "/kernels-XXXXXX";
    close(mkstemp(path.data()));
    const std::string command = "c++ -std=c++17 -w -pipe -O0 -fPIC -shared -Wl,-Bsymbolic -ffp-contract=off "
                                "-fsanitize=signed-integer-overflow,integer-divide-by-zero,shift-exponent,bounds "
                                "-fsanitize-undefined-trap-on-error -include '" DEVICE_HEADER "' -x c++ - -o '" + path + "'";
    FILE* compiler = popen(command.c_str(), "w");
    for (Module* module : context.uncompiled) fputs(module->source.c_str(), compiler);
    REQUIRE(pclose(compiler) == 0);
    void* library = dlopen(path.c_str(), RTLD_NOW);
    REQUIRE(library);
    unlink(path.c_str());
    for (Module* module : context.uncompiled) module->library = library;
    context.uncompiled.clear();
}

struct Threads {
    static constexpr size_t STACK_BYTES = 64 << 10;
    struct Thread {
        jmp_buf place;
        bool finished;
    };
    Thread all[1024];
    unsigned made = 0, running = 0;
    jmp_buf scheduler;
    void (*kernel)(void*);
    void* argument;
    bool backwards = false;
};

inline thread_local Threads* threads;

inline void barrier() {
    if (!_setjmp(threads->all[threads->running].place)) _longjmp(threads->scheduler, 1);
}

inline void thread_main() {
    for (;;) {
        threads->kernel(threads->argument);
        threads->all[threads->running].finished = true;
        barrier();
    }
}

// Runs a thread up to its next barrier. Only its start uses ucontext, whose switches are system calls.
inline void resume(unsigned thread) {
    threads->running = thread;
    threads->all[thread].finished = false;
    if (_setjmp(threads->scheduler)) return;
    if (thread < threads->made) _longjmp(threads->all[thread].place, 1);
    threads->made++;
    ucontext_t start;
    getcontext(&start);
    start.uc_stack = {malloc(Threads::STACK_BYTES), 0, Threads::STACK_BYTES};
    makecontext(&start, thread_main, 0);
    setcontext(&start);
}

inline void run_grid(Module& module, unsigned blocks, unsigned block_size, void* argument) {
    if (!threads) threads = new Threads;
    const auto variable = [&](const char* name) { return (unsigned*)dlsym(module.library, name); };
    unsigned *thread = variable("threadIdx"), *block = variable("blockIdx");
    *variable("gridDim") = blocks;
    *(void (**)())variable("__syncthreads") = barrier;
    threads->kernel = (void (*)(void*))dlsym(module.library, module.name.c_str());
    threads->argument = argument;
    // No order is promised, so a kernel that relies on one must fail in the other.
    const bool backwards = threads->made >= block_size && (threads->backwards ^= true);
    for (unsigned b = 0; b < blocks; b++) {
        *block = backwards ? blocks - 1 - b : b;
        for (unsigned finished = 0; !finished;) {
            for (unsigned t = 0; t < block_size; t++) {
                resume(*thread = backwards ? block_size - 1 - t : t);
                finished += threads->all[*thread].finished;
            }
            // Every thread must reach every barrier.
            REQUIRE(finished == 0 || finished == block_size);
        }
    }
}
